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
  extends: text.optional().describe('The configuration whose factors this one starts from.'),
  model: z.union([z.string(), texts.min(1)], "give a model's name, or a list with one for each member").optional(),
  prompt: prompt.optional(),
  params: params.optional().describe('Passed to the pipeline. Merged, key by key, over those that it extends.'),
  members: count.optional(),
  aggregation: aggregationSchema.optional(),
  stages: z
    .record(z.string(), z.union([z.boolean(), stageSettings], 'give true, false or { model, prompt, params }'))
    .optional(),
  calibration: calibrationSchema.nullable().optional(),
  evidence: z
    .union(
      [z.string().meta({ enum: EVIDENCE_MODES }).pipe(mode), knownKeys({ mode })],
      `give one of: ${EVIDENCE_MODES.join(', ')}`,
    )
    .optional(),
  guards: guardsSchema.optional(),
});

const isProvider = (value: unknown): boolean => isRecord(value) && typeof value.readRequest === 'function';

const evidenceSchema = knownKeys({
  mode: mode.default('pool'),
  sources: z
    .array(knownKeys({ provider: text, origin }))
    .default([])
    .describe("Origins that speak a provider's format."),
  providers: z.array(z.custom<SearchProvider>(isProvider, 'make each provider with defineProvider')).default([]),
  ignoreHosts: texts.default([]).describe('Hosts that are not recorded, such as tracing.'),
  ignoreParams: texts.default([]).describe("Query parameters and body fields left out of a request's identity."),
  matchHeaders: texts.default([]).describe('Request headers that select an answer, besides those that Vary names.'),
  statefulHosts: texts
    .default([])
    .describe('Hosts that keep state, such as a sandbox. Each trial calls them as it calls a model.'),
  topUp: knownKeys({ leakage: oneOf('policy', ['flag', 'drop']).default('drop') })
    .prefault({})
    .describe("What a top-up does with documents dated after a question's asOf."),
  widen: knownKeys({ results: count.optional(), pages: z.union([z.boolean(), count]).optional() }).optional(),
});

const isolateNetwork = z.boolean().optional().describe('False lets it reach the network round the proxy, unrecorded.');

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
    .describe("By default, the recording's own."),
  kind: oneOf('kind', SCENARIO_KINDS)
    .default('binary')
    .describe("What the questions ask for; mixed reads each question's own kind."),
  recording: text,
  pipeline: z
    .union(
      [functionOf<Pipeline>(), text, commandPipeline, pythonPipeline],
      "give a function, a module's path, { python: 'bot.py:forecast' } or { command: ['python3', 'bot.py'] }",
    )
    .optional(),
  stages: z
    .union(
      [z.record(z.string(), stage), z.array(z.union([stage, knownKeys({ name: text, run: stage })]))],
      'give the stages by name, as { debate: fn }',
    )
    .default({}),
  scorers: scorersSchema,
  labels: z
    .union([text, texts.min(1), rows], 'give the path of a table, a list of paths, or an array of rows')
    .optional()
    .describe("People's scores for some answers, which correct a scorer."),
  configs: z
    .record(text, configSchema.nullable())
    .refine((configs) => Object.keys(configs).length > 0, 'add at least one, such as { baseline: {} }'),
  repeats: count.default(1),
  timeout: amount.max(1_000_000).default(600).describe('Seconds that one trial may take.'),
  limits: knownKeys({
    requests: count.default(LIMITS.trialRequests),
    megabytes: amount.default(LIMITS.trialMegabytes),
  })
    .prefault({})
    .describe('What one trial may send and receive before it fails.'),
  isolate: z
    .union([z.boolean(), knownKeys({ packages: texts })], "give true, or { packages: ['my-agent'] }")
    .default(false)
    .describe(
      'Each trial gets its own copy of your modules, and of the packages named, so no state passes between trials.',
    ),
  clock: oneOf('clock', CLOCKS).default('real').describe('What time a trial is told that it is.'),
  revision: z
    .union([text, z.number()], 'give a number or a name')
    .optional()
    .describe('Change it to say that the pipeline has changed, where its files do not show that.'),
  evidence: evidenceSchema.prefault({}),
  live: knownKeys({
    routes: z.record(origin, origin).optional(),
    limits: z
      .record(
        text,
        knownKeys({ concurrency: count.optional(), perSecond: amount.optional(), perMinute: amount.optional() }),
      )
      .optional(),
  }).prefault({}),
  redact: knownKeys({
    names: texts.default([]),
    // An unset variable is let through, so that a scenario still loads in CI, which has no keys.
    values: z.array(z.string().optional()).default([]),
    keep: texts.default([]),
  }).prefault({}),
  guards: guardsSchema.optional(),
  gate: knownKeys({
    metric: text.optional().describe("One of the kind's metrics, by default its first; or a scorer."),
    margin: z.number().nonnegative().optional(),
    candidates: texts.default([]),
    failOn: oneOf('rule', ['margin', 'worse', 'change']).default('margin'),
    sequential: z
      .boolean()
      .optional()
      .describe('Verdicts that hold however often one looks. By default, if cumulative.'),
  }).prefault({}),
  onFailure: oneOf('policy', FAILURE_POLICIES).default('invalid'),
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
    .describe('By model, for a million tokens.'),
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
    .default({}),
  leakage: oneOf('policy', ['flag', 'drop']).default('flag'),
  allowProviderSearch: z.boolean().default(false),
  allowSilentTrials: z.boolean().default(false).describe('The pipeline may make no request at all.'),
  cumulative: z
    .boolean()
    .default(false)
    .describe("Today's questions are added to the recording's, and all are compared."),
  reference: text.optional().describe("The field of the questions that holds a market's or a crowd's forecast."),
  simulated: z.boolean().default(false),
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
