import * as z from 'zod';
import { KIND_NAMES } from '../domain/question.ts';
import { findingSchema } from '../history/finding.ts';
import { calibrationSummarySchema, probabilitySummarySchema } from '../kinds/binary/summary.ts';
import { kindSummarySchema } from '../kinds/summary.ts';

const figure = z.number().nullable();
const usage = z.object({ input: z.number(), cachedInput: z.number(), output: z.number() });

const modelSummarySchema = z.object({
  model: z.string(),
  calls: z.number(),
  /** Calls whose reply gave no token counts. */
  uncounted: z.number(),
  answeredAs: z.array(z.string()),
  usage,
  liveUsage: usage,
  firstAt: z.string(),
  lastAt: z.string(),
});

/** One configuration's result. Every score is null where the run is invalid or has no resolved question. */
export const configSummarySchema = z.object({
  name: z.string(),
  valid: z.boolean(),
  /** Why it is invalid, as sentences. */
  reasons: z.array(z.string()),
  warnings: z.array(z.string()),
  /** Resolved questions, the failed and abstained among them included. */
  questions: z.number(),
  unresolved: z.number(),
  /** Questions with a failed, or an abstained, repeat. */
  failed: z.number(),
  abstained: z.number(),
  /** The share of forecasts that gave an answer. */
  coverage: figure,
  repeats: z.number(),
  /** The mean of each metric and scorer, by name, over the questions that it can score. */
  scores: z.record(z.string(), z.number()).default({}),
  /** The same for each kind of question apart. */
  kinds: z.partialRecord(z.enum(KIND_NAMES), kindSummarySchema).default({}),
  ...probabilitySummarySchema.shape,
  calibration: calibrationSummarySchema.nullable(),

  // The rest comes from a run, and so is absent from `score`.
  /** The run's id; 0 where it is not stored. */
  run: z.number().optional(),
  labels: z.array(z.string()).optional(),
  /** Git's, when the run was first made. `dirty` says that there were edits which it does not hold. */
  commit: z.object({ hash: z.string(), dirty: z.boolean() }).nullable().optional(),
  /** Where runs of one configuration are compared with each other: its name. */
  versionOf: z.string().optional(),
  /** Every reason to doubt the run, as data. */
  findings: z.array(findingSchema).optional(),
  factors: z.record(z.string(), z.json()).optional(),
  evidence: z
    .object({
      live: z.number(),
      exact: z.number(),
      pool: z.number(),
      fixed: z.number(),
      none: z.number(),
      missed: z.number(),
      refused: z.number(),
    })
    .optional(),
  modelCalls: z.object({ live: z.number(), replayed: z.number(), stale: z.number() }).optional(),
  models: z.array(modelSummarySchema).optional(),
  tokens: usage.optional(),
  /** What all its calls cost, and what this run paid. Null unless every model has a price. */
  cost: z.object({ total: z.number(), live: z.number() }).nullable().optional(),
  /** Seconds that a forecast waited for models, as their calls took when they were recorded. */
  latency: z.object({ median: z.number(), p95: z.number() }).nullable().optional(),
});
export type ConfigSummary = z.infer<typeof configSummarySchema>;
