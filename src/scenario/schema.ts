import * as z from 'zod';
import { isRecord } from '../domain/json.ts';
import { LIMITS } from '../domain/limits.ts';
import type { AnswerOf, EnsemblePipeline, Pipeline, PipelineResult, Stage } from '../domain/pipeline.ts';
import type { SearchProvider } from '../domain/provider.ts';
import { SCENARIO_KINDS, type ScenarioKind } from '../domain/question.ts';
import type { Scorer, ScorerFunction } from '../domain/scorer.ts';
import { CLOCKS, EVIDENCE_MODES, FAILURE_POLICIES } from '../domain/study.ts';
import { functionOf, knownKeys, oneOf } from '../domain/validate.ts';
import { guardsSchema } from '../guards/guards-schema.ts';
import type { RubricOptions } from '../scorers/rubric-judge.ts';
import { scorersSchema } from '../scorers/scorers-schema.ts';
import { type Aggregation, aggregationSchema, type NamedRule } from '../scoring/aggregation.ts';
import { calibrationSchema } from '../scoring/calibration/spec.ts';
import { type QuestionFile, questionFileSchema } from '../tables/question-columns.ts';

const text = z.string().min(1, 'must not be empty');
const texts = z.array(text);
const rows = z.array(z.record(z.string(), z.unknown()));
const count = z.int('give a whole number').min(1, 'give 1 or more');
const amount = z.number().positive();
const origin = z.string().refine((value) => /^https?:\/\//.test(value) && URL.canParse(value), {
  error: 'give an origin, such as http://127.0.0.1:8080',
});
const mode = oneOf('evidence mode', EVIDENCE_MODES);

function isPlainData(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlainData);
  if (isRecord(value))
    return Object.prototype.toString.call(value) === '[object Object]' && Object.values(value).every(isPlainData);
  return typeof value === 'number'
    ? Number.isFinite(value)
    : value === null || ['string', 'boolean', 'undefined'].includes(typeof value);
}

const params = z.record(
  z.string(),
  z.unknown().refine(isPlainData, 'must be plain JSON data, so that a run can store it; choose code by a name instead'),
);
const prompt = z.union([z.string(), knownKeys({ file: text })], "give the prompt's text, or { file: 'prompt.md' }");

const stageSettings = knownKeys({ model: text.optional(), prompt: prompt.optional(), params: params.optional() });

export const configSchema = knownKeys({
  extends: text
    .optional()
    .describe('The configuration to start from. `params` and `stages` merge key by key, and other keys are replaced.'),
  model: z
    .union([z.string(), texts.min(1)], "give a model's name, or a list with one for each member")
    .optional()
    .describe("A model's name, or a list with one for each member."),
  prompt: prompt.optional().describe('Text, or `{ file }`.'),
  params: params.optional().describe('Any JSON for the pipeline. A credential, such as `apiKey`, is not stored.'),
  members: count.optional().describe('The size of the ensemble: by default 1, or the length of `model`.'),
  aggregation: aggregationSchema
    .optional()
    .describe("A rule, by default `mean`, or a function that combines the members' answers."),
  stages: z
    .record(z.string(), z.union([z.boolean(), stageSettings], 'give true, false or { model, prompt, params }'))
    .optional()
    .describe('By name: `true` (the default), `false` or `{ model, prompt, params }`.'),
  calibration: calibrationSchema.nullable().optional().describe('A fixed or fitted correction of the forecast.'),
  evidence: z
    .union(
      [z.string().meta({ enum: EVIDENCE_MODES }).pipe(mode), knownKeys({ mode })],
      `give one of: ${EVIDENCE_MODES.join(', ')}`,
    )
    .optional()
    .describe("Replaces the scenario's `evidence.mode`."),
  guards: guardsSchema.optional().describe("Replaces the scenario's guards, or `false` for none."),
});

const isProvider = (value: unknown): boolean => isRecord(value) && typeof value.readRequest === 'function';

const evidenceSchema = knownKeys({
  mode: mode.default('pool').describe('How a replay answers searches.'),
  sources: z
    .array(knownKeys({ provider: text, origin }))
    .default([])
    .describe('`[{ provider, origin }]`, for a search provider at another address.'),
  providers: z
    .array(z.custom<SearchProvider>(isProvider, 'make each provider with defineProvider'))
    .default([])
    .describe('Your own search APIs, from `defineProvider`.'),
  ignoreHosts: texts.default([]).describe('Hosts that are not recorded, such as tracing.'),
  ignoreParams: texts.default([]).describe('Query parameters and body fields to ignore when matching requests.'),
  matchHeaders: texts.default([]).describe('More request headers that must match.'),
  statefulHosts: texts.default([]).describe('Hosts where each trial has its own state, such as a sandbox.'),
  topUp: knownKeys({
    leakage: oneOf('policy', ['flag', 'drop'])
      .default('drop')
      .describe('What a top-up does with documents dated after `asOf`.'),
  }).prefault({}),
  widen: knownKeys({ results: count.optional(), pages: z.union([z.boolean(), count]).optional() })
    .optional()
    .describe('`{ results, pages }`: record more documents than the pipeline asks for.'),
});

const isolateNetwork = z.boolean().optional().describe('False lets the program bypass the proxy, unrecorded.');

const commandPipeline = knownKeys({
  command: z.array(z.string()).min(1),
  worker: z.boolean().optional().describe('It stays up: a trial on each line in, a result on each line out.'),
  isolateNetwork,
});

const pythonPipeline = knownKeys({
  python: z
    .string()
    .regex(/^.+:[^\s:./\\]+$/, "give a file or a module, and a function in it, such as 'bot.py:forecast'"),
  interpreter: text.optional().describe('The Python to run, such as .venv/bin/python. By default, python3.'),
  isolateNetwork,
});

export type ProgramPipeline = z.output<typeof commandPipeline | typeof pythonPipeline>;

/** The words that start a program, any of which may be a file. */
export function wordsOf(program: ProgramPipeline): string[] {
  if ('command' in program) return program.command;
  const source = program.python.replace(/:[^:]*$/, '');
  return [source.endsWith('.py') ? source : `${source.replaceAll('.', '/')}.py`, program.python];
}

const stage = functionOf<Stage>();

export const scenarioSchema = knownKeys({
  $schema: z.string().optional(),
  questions: z
    .union(
      [text, rows, questionFileSchema],
      'give the path of a table, { file, columns, where }, or an array of questions',
    )
    .optional()
    .describe("A table's path, `{ file, columns, where, fields }` or an array. By default, the recording's questions."),
  kind: oneOf('kind', SCENARIO_KINDS).default('binary').describe('What the questions ask for.'),
  recording: text.describe('The SQLite file.'),
  pipeline: z
    .union(
      [functionOf<Pipeline>(), text, commandPipeline, pythonPipeline],
      "give a function, a module's path, { python: 'bot.py:forecast' } or { command: ['python3', 'bot.py'] }",
    )
    .optional()
    .describe("A function, a module's path, `{ python }` or `{ command }`. `compare` and `--stored` need none."),
  stages: z
    .union(
      [z.record(z.string(), stage), z.array(z.union([stage, knownKeys({ name: text, run: stage })]))],
      'give the stages by name, as { debate: fn }',
    )
    .default({})
    .describe('Functions that run after aggregation, by name.'),
  scorers: scorersSchema.describe('Your own metrics and judges, by name.'),
  labels: z
    .union([text, texts.min(1), rows], 'give the path of a table, a list of paths, or an array of rows')
    .optional()
    .describe("People's scores for some answers, which correct a scorer."),
  configs: z
    .record(text, configSchema.nullable())
    .refine((configs) => Object.keys(configs).length > 0, 'add at least one, such as { baseline: {} }')
    .describe('The configurations, by name.'),
  repeats: count.default(1).describe('Independent samples of each forecast. Their losses are averaged.'),
  timeout: amount.max(1_000_000).default(600).describe('Seconds that one trial may take.'),
  limits: knownKeys({
    requests: count.default(LIMITS.trialRequests),
    megabytes: amount.default(LIMITS.trialMegabytes),
  })
    .prefault({})
    .describe('`{ requests, megabytes }` that one trial may use.'),
  isolate: z
    .union([z.boolean(), knownKeys({ packages: texts })], "give true, or { packages: ['my-agent'] }")
    .default(false)
    .describe('Give each trial its own copy of your modules, and of any `{ packages }`.'),
  clock: oneOf('clock', CLOCKS).default('real').describe('The time that a trial sees.'),
  revision: z
    .union([text, z.number()], 'give a number or a name')
    .optional()
    .describe('Change it when the pipeline changes but its files do not.'),
  evidence: evidenceSchema.prefault({}),
  live: knownKeys({
    routes: z.record(origin, origin).optional().describe("Sends one origin's live traffic to another."),
    limits: z
      .record(
        text,
        knownKeys({ concurrency: count.optional(), perSecond: amount.optional(), perMinute: amount.optional() }),
      )
      .optional()
      .describe('By host: `{ concurrency, perSecond, perMinute }`.'),
  }).prefault({}),
  redact: knownKeys({
    names: texts.default([]),
    // An unset variable is let through, so that a scenario still loads in CI, which has no keys.
    values: z.array(z.string().optional()).default([]),
    keep: texts.default([]),
  })
    .prefault({})
    .describe('`{ names, values, keep }`: more credentials to remove, and fields to keep.'),
  guards: guardsSchema.optional().describe('Policies and scanners for every configuration.'),
  gate: knownKeys({
    metric: text.optional().describe("A metric or a scorer. By default, the kind's first metric, such as `brier`."),
    margin: z
      .number()
      .nonnegative()
      .optional()
      .describe('The largest loss that may pass. The default depends on the metric.'),
    candidates: texts.default([]).describe('Configurations that `check` also compares with the baseline.'),
    failOn: oneOf('rule', ['margin', 'worse', 'change']).default('margin').describe('What makes `check` fail.'),
    sequential: z
      .boolean()
      .optional()
      .describe('Keep verdicts valid however often you look. On by default if `cumulative`.'),
  }).prefault({}),
  onFailure: oneOf('policy', FAILURE_POLICIES).default('invalid').describe('How a failed forecast counts.'),
  prices: z
    .record(
      text,
      knownKeys({
        input: z.number().nonnegative(),
        output: z.number().nonnegative(),
        cachedInput: z.number().nonnegative().optional(),
      }),
    )
    .default({})
    .describe('By model: `{ input, output, cachedInput? }` for a million tokens.'),
  cutoffs: z
    .record(
      text,
      z
        .string()
        .refine(
          (date) => /^\d{4}-\d\d/.test(date) && !Number.isNaN(Date.parse(date)),
          'give an ISO date, such as 2025-01-31',
        ),
    )
    .default({})
    .describe('By model: its knowledge cutoff, as an ISO date.'),
  leakage: oneOf('policy', ['flag', 'drop']).default('flag').describe('What to do with documents dated after `asOf`.'),
  allowProviderSearch: z
    .boolean()
    .default(false)
    .describe("Compare runs even if the model's provider searched the web."),
  allowSilentTrials: z.boolean().default(false).describe('Allow a pipeline that makes no request.'),
  cumulative: z.boolean().default(false).describe("Add today's questions to the recording's, and compare them all."),
  reference: text.optional().describe("The question field that holds a market's or a crowd's forecast."),
  simulated: z.boolean().default(false).describe('Label every report as simulated.'),
});

type AggregationOf<Kind extends ScenarioKind> = Kind extends 'binary'
  ? Aggregation
  : NamedRule | ((answers: AnswerOf<Kind>[]) => Exclude<PipelineResult<Kind>, { abstain: string }>);

export type Config<Kind extends ScenarioKind = 'binary'> = Omit<z.input<typeof configSchema>, 'aggregation'> & {
  aggregation?: AggregationOf<Kind> | undefined;
};
export type ParsedConfig = z.output<typeof configSchema>;
export type ParsedScenario = z.output<typeof scenarioSchema>;

type Input = z.input<typeof scenarioSchema>;

interface FunctionsOf<Kind extends ScenarioKind> {
  pipeline?: Exclude<Input['pipeline'], Pipeline> | EnsemblePipeline<Kind>;
  stages?: Record<string, Stage<Kind>> | (Stage<Kind> | { name: string; run: Stage<Kind> })[] | undefined;
  scorers?: Record<string, ScorerFunction<Kind> | Scorer<Kind> | RubricOptions> | undefined;
  configs: Record<string, Config<Kind> | null>;
}

export type Scenario<Kind extends ScenarioKind = 'binary'> = Omit<
  Input,
  'questions' | 'kind' | keyof FunctionsOf<Kind>
> & {
  kind?: Kind;
  questions?: string | readonly object[] | QuestionFile;
} & FunctionsOf<NoInfer<Kind>>;

export type AnyScenario = { [Kind in ScenarioKind]: Scenario<Kind> }[ScenarioKind];
