import { existsSync } from 'node:fs';
import { dirname, extname, relative, resolve, sep } from 'node:path';
import { typedPath } from '../domain/command-line.ts';
import { InputError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import { isRecord } from '../domain/json.ts';
import type { Stage } from '../domain/pipeline.ts';
import type { Question } from '../domain/question.ts';
import type { EvidenceMode, Study } from '../domain/study.ts';
import { suggest } from '../domain/suggest.ts';
import { validate } from '../domain/validate.ts';
import { Inspector } from '../evidence/inspector.ts';
import { SEARCH_PROVIDERS } from '../providers/index.ts';
import { parseJson } from '../tables/text/parse-json.ts';
import { parseYaml } from '../tables/text/parse-yaml.ts';
import { readText } from '../tables/text/read-text.ts';
import { checkConfigsSuit } from './check-configs-suit.ts';
import { codeHint } from './code-hint.ts';
import { defaultOf, importModule } from './import-module.ts';
import { loadMetrics, loadQuestions, type Metrics, tablePaths } from './load-tables.ts';
import { type ResolvedConfig, resolveConfigs } from './resolve-configs.ts';
import { type AnyScenario, type ParsedScenario, scenarioSchema, wordsOf } from './schema.ts';

/** A scenario file's path, or the scenario itself, whose paths are then relative to the working folder. */
export type ScenarioSource = string | AnyScenario;

export interface LoadedScenario {
  /** Absolute; undefined for a scenario given as an object. */
  file: string | undefined;
  folder: string;
  /** What messages call it. */
  place: string;
  settings: ParsedScenario;
  /** Absolute. */
  recording: string;
  /** Absolute: the scenario's file and every path that it names, so that no output overwrites one. */
  inputs: string[];
  /** Undefined where the recording's own are to be used. */
  questions: Question[] | undefined;
  configs: ResolvedConfig[];
  stages: Map<string, Stage>;
  scorers: Metrics['scorers'];
  /** A hint of whether the pipeline has changed; undefined where there is none. */
  code: string | undefined;
  study: Study;
  inspector: Inspector;
  warnings: string[];
}

const MODULE = /^\.[cm]?[jt]s$/;
const DATA = /^\.(ya?ml|json)$/;

export function isScenarioPath(path: string): boolean {
  const ending = extname(path).toLowerCase();
  return MODULE.test(ending) || DATA.test(ending);
}

async function readScenario(file: string, place: string): Promise<unknown> {
  const ending = extname(file).toLowerCase();
  if (!existsSync(file))
    throw new InputError(`No scenario at ${place}. Check the path, or write one with \`samefacts init\`.`);
  if (!isScenarioPath(file))
    throw new InputError(`${place} is not a scenario. Give a .ts, .js, .mjs, .yaml or .json file.`);
  if (DATA.test(ending))
    return ending === '.json' ? parseJson(readText(file), place) : parseYaml(readText(file), place);
  const exports = await importModule(file);
  const scenario = defaultOf(exports);
  if (isRecord(scenario) && (scenario !== exports || 'configs' in scenario)) return scenario;
  throw new InputError(
    `${place} has no scenario as its default export. End it with \`export default defineScenario({ ... })\`.`,
  );
}

export function stagesOf({ stages }: Pick<ParsedScenario, 'stages'>, place: string): Map<string, Stage> {
  if (!Array.isArray(stages)) return new Map(Object.entries(stages));
  const named = new Map(
    stages.map((stage, at) =>
      typeof stage === 'function' ? [stage.name || `stage-${at + 1}`, stage] : [stage.name, stage.run],
    ),
  );
  if (named.size < stages.length)
    throw new InputError(`${place}: stages: two have the same name. Give them by name, as { debate: fn }.`);
  return named;
}

function checkNames(settings: ParsedScenario, place: string): void {
  const check = (path: string, what: string, names: string[], known: string[]): void => {
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new InputError(`${place}: ${path}: unknown ${what} "${unknown}". ${suggest(unknown, known)}`);
  };
  const { sources, providers } = settings.evidence;
  const known = [...SEARCH_PROVIDERS, ...providers].map(({ name }) => name);
  const twice = known.find((name, at) => known.indexOf(name) !== at);
  if (twice !== undefined)
    throw new InputError(`${place}: evidence.providers: the name "${twice}" is taken. Choose another.`);
  check(
    'evidence.sources',
    'provider',
    sources.map(({ provider }) => provider),
    known,
  );
  check('gate.candidates', 'configuration', settings.gate.candidates, Object.keys(settings.configs));
}

/** Any word of a command may be a file, also as in `--settings=bot.json`. */
function namedPaths(settings: ParsedScenario, file: string | undefined): string[] {
  const { pipeline, recording } = settings;
  const words = typeof pipeline === 'object' ? wordsOf(pipeline) : [];
  const values = words.map((word) => word.replace(/^[^=]*=/, ''));
  return [file, recording, ...tablePaths(settings), pipeline, ...words, ...values].filter(
    (path) => typeof path === 'string',
  );
}

/** Reads and checks a scenario and its questions. It runs no pipeline and opens no recording. */
export async function loadScenario(source: ScenarioSource, recordingOverride?: string): Promise<LoadedScenario> {
  const file = typeof source === 'string' ? resolve(source) : undefined;
  const [folder, place] = file ? [dirname(file), typedPath(file)] : [process.cwd(), 'The scenario'];
  const settings = validate(scenarioSchema, file ? await readScenario(file, place) : source, place);
  checkNames(settings, place);
  const stages = stagesOf(settings, place);
  const promptFiles: string[] = [];
  const { kind } = settings;
  const configs = resolveConfigs({ scenario: settings, stages: [...stages.keys()], folder, place, promptFiles });
  const read = await loadQuestions({ settings, folder, place });
  checkConfigsSuit(kind, read?.questions ?? [], configs, place);
  const metrics = await loadMetrics({ settings, folder, place }, read?.questions);
  const gate = { ...settings.gate, metric: metrics.metric };

  const recording = recordingOverride === undefined ? resolve(folder, settings.recording) : resolve(recordingOverride);
  const { onFailure, prices, cutoffs, leakage, allowProviderSearch, simulated, redact } = settings;
  const study: Study = {
    scenario: file ? relative(dirname(recording), file).split(sep).join('/') : null,
    format: 2,
    configs: configs.map(({ name }) => name),
    modes: Object.fromEntries(configs.map(({ name, factors }) => [name, factors.evidence])),
    ...(kind !== 'binary' && { kind }),
    ...metrics.stated,
    ...(settings.cumulative && { cumulative: true }),
    ...(settings.reference !== undefined && { reference: settings.reference }),
    ...{ gate, onFailure, prices, cutoffs, leakage, allowProviderSearch, simulated },
    ...(settings.clock !== 'real' && { clock: settings.clock }),
    ...(settings.isolate && { isolate: true }),
  };
  const values = redact.values.filter((value) => value !== undefined);
  const { pipeline } = settings;
  const command = typeof pipeline === 'object' && 'command' in pipeline ? pipeline.command : undefined;
  const inspector = new Inspector({ ...settings.evidence, redact: { ...redact, values }, command });
  const code = codeHint(settings.pipeline, [...stages.values()], file, folder);
  return {
    file,
    folder,
    place,
    settings,
    recording,
    inputs: [recording, ...promptFiles, ...namedPaths(settings, file).map((path) => resolve(folder, path))],
    questions: read?.questions,
    configs,
    stages,
    scorers: metrics.scorers,
    code: code && settings.revision !== undefined ? sha256(`${code} ${settings.revision}`) : code,
    study,
    inspector,
    warnings: [...(read?.warnings ?? []), ...metrics.warnings],
  };
}

/** The named configurations in the scenario's order; all of them where none is named. */
export function chooseConfigs({ configs, place }: LoadedScenario, names: readonly string[] = []): ResolvedConfig[] {
  const known = configs.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(`${place} has no configuration "${unknown}". ${suggest(unknown, known)}`);
  return names.length === 0 ? configs : configs.filter(({ name }) => names.includes(name));
}

/** The scenario with each configuration served in the mode that `modeFor` gives in place of its own. */
export function inModes(scenario: LoadedScenario, modeFor: (own: EvidenceMode) => EvidenceMode): LoadedScenario {
  const configs = scenario.configs.map((config) => ({
    ...config,
    factors: { ...config.factors, evidence: modeFor(config.factors.evidence) },
  }));
  return { ...scenario, configs };
}
