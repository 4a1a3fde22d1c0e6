import { resolve } from 'node:path';
import { InputError } from '../domain/errors.ts';
import type { JsonObject } from '../domain/json.ts';
import type { Factors } from '../domain/study.ts';
import { suggest } from '../domain/suggest.ts';
import { describeGuards } from '../guards/describe-guards.ts';
import type { GuardsSpec } from '../guards/guards-schema.ts';
import { knownSize } from '../kinds/members.ts';
import { type Aggregation, checkAggregation, describeAggregation } from '../scoring/aggregation.ts';
import { describeCalibration } from '../scoring/calibration/spec.ts';
import { readText } from '../tables/text/read-text.ts';
import type { ParsedConfig, ParsedScenario } from './schema.ts';

/** A configuration with everything that it inherits, and its prompts read. */
export interface ResolvedConfig {
  name: string;
  /** Not yet redacted. */
  factors: Factors;
  /** What `factors.aggregation` and `factors.guards` describe. */
  aggregation: Aggregation;
  guards: GuardsSpec | undefined;
}

interface Context {
  scenario: ParsedScenario;
  stages: string[];
  folder: string;
  place: string;
  /** Gains each prompt file that is read. */
  promptFiles: string[];
}

type StageChoices = NonNullable<ParsedConfig['stages']>;

const defined = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

const asJson = (params: object): JsonObject => JSON.parse(JSON.stringify(params));

function mergeStages(inherited: StageChoices = {}, own: StageChoices = {}): StageChoices {
  const merged = Object.entries(own).map(([name, choice]) => {
    const base = inherited[name];
    if (typeof base !== 'object' || choice === false) return [name, choice];
    return [
      name,
      choice === true ? base : { ...base, ...defined(choice), params: { ...base.params, ...choice.params } },
    ];
  });
  return { ...inherited, ...Object.fromEntries(merged) };
}

function inherit(name: string, context: Context, chain: string[] = []): ParsedConfig {
  const { configs } = context.scenario;
  const own = configs[name] ?? {};
  if (own.extends === undefined) return own;
  const place = `${context.place}: configs.${name}.extends`;
  if (!Object.hasOwn(configs, own.extends)) {
    throw new InputError(
      `${place}: unknown configuration "${own.extends}". ${suggest(own.extends, Object.keys(configs))}`,
    );
  }
  if ([...chain, name].includes(own.extends)) {
    throw new InputError(`${place}: ${[...chain, name, own.extends].join(' extends ')}, which is a cycle. Remove one.`);
  }
  const base = inherit(own.extends, context, [...chain, name]);
  // A list of models sets the number of members, unless this configuration says otherwise.
  const members = Array.isArray(own.model) ? undefined : base.members;
  return {
    ...base,
    members,
    ...defined(own),
    params: { ...base.params, ...own.params },
    stages: mergeStages(base.stages, own.stages),
  };
}

function readPrompt(prompt: NonNullable<ParsedConfig['prompt']>, context: Context, place: string): string {
  if (typeof prompt === 'string') return prompt;
  const path = resolve(context.folder, prompt.file);
  context.promptFiles.push(path);
  try {
    return readText(path);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}.prompt: ${error.message}`, { cause: error }) : error;
  }
}

function stagesOf(choices: StageChoices, context: Context, place: string): Factors['stages'] {
  const { stages } = context;
  const unknown = Object.keys(choices).find((name) => !stages.includes(name));
  if (unknown !== undefined)
    throw new InputError(`${place}.stages: unknown stage "${unknown}". ${suggest(unknown, stages)}`);
  return stages.flatMap((name) => {
    const choice = choices[name] ?? true;
    if (typeof choice === 'boolean') return choice ? [{ name }] : [];
    const prompt =
      choice.prompt === undefined ? undefined : readPrompt(choice.prompt, context, `${place}.stages.${name}`);
    const params = Object.keys(choice.params ?? {}).length > 0 ? asJson(choice.params ?? {}) : undefined;
    return [defined({ name, model: choice.model, prompt, params })];
  });
}

/** In the scenario's order, so the first is the baseline. */
export function resolveConfigs(context: Context): ResolvedConfig[] {
  const { scenario } = context;
  const names = Object.keys(scenario.configs);
  const numeric = names.find((name) => /^(0|[1-9]\d*)$/.test(name));
  if (numeric !== undefined && names.length > 1) {
    throw new InputError(
      `${context.place}: configs.${numeric}: JavaScript sorts a name that is a whole number to the front, which would make it the baseline. Rename it, as in "v${numeric}".`,
    );
  }
  const seenGuards = new Map<string, unknown[]>();
  const functions: Aggregation[] = [];

  return names.map((name) => {
    const place = `${context.place}: configs.${name}`;
    const config = inherit(name, context);
    const { aggregation = scenario.kind === 'text' ? 'majority' : 'mean' } = config;
    const { model = '', evidence = scenario.evidence.mode, guards = scenario.guards } = config;
    const members = config.members ?? (Array.isArray(model) ? model.length : 1);
    if (Array.isArray(model) && model.length !== members) {
      throw new InputError(
        `${place}: ${members} members, but ${model.length} in the list of models. Give one model for each member.`,
      );
    }
    checkAggregation(aggregation, knownSize(members), `${place}.aggregation`);
    // Closures from one factory have one source, and still are different rules.
    if (typeof aggregation === 'function' && !functions.includes(aggregation)) functions.push(aggregation);
    const variant = functions.filter((other) => String(other) === String(aggregation)).indexOf(aggregation);

    const factors: Factors = {
      model,
      prompt: readPrompt(config.prompt ?? '', context, place),
      params: asJson(config.params ?? {}),
      members,
      aggregation: { ...describeAggregation(aggregation), ...(variant > 0 && { variant }) },
      stages: stagesOf(config.stages ?? {}, context, place),
      calibration: describeCalibration(config.calibration),
      evidence: typeof evidence === 'string' ? evidence : evidence.mode,
      guards: describeGuards(guards, seenGuards),
    };
    return { name, factors, aggregation, guards };
  });
}
