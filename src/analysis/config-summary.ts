import * as z from 'zod';
import { findingSchema } from '../history/finding.ts';

const figure = z.number().nullable();
const usage = z.object({ input: z.number(), cachedInput: z.number(), output: z.number() });

const reliabilityBinSchema = z.object({
  bin: z.number(),
  low: z.number(),
  high: z.number(),
  count: z.number(),
  meanForecast: z.number(),
  observedRate: z.number(),
  /** 95% Wilson interval of the observed rate. */
  interval: z.tuple([z.number(), z.number()]),
});

/** The isotonic (CORP) curve. Brier = miscalibration - discrimination + uncertainty. */
const corpSchema = z.object({
  miscalibration: z.number(),
  discrimination: z.number(),
  uncertainty: z.number(),
  /** Flat steps, in order: forecasts from `low` to `high` came true at `observedRate`. */
  curve: z.array(z.object({ low: z.number(), high: z.number(), count: z.number(), observedRate: z.number() })),
});

const calibrationSummarySchema = z.object({
  method: z.enum(['exponent', 'platt', 'isotonic']),
  /** How the headline scores were made: `fixed`, or out of sample as `leave-one-out` or `5-fold`. */
  validation: z.string(),
  brierBefore: z.number(),
  /** Scored on the rows that it was fitted to, so flattering. Null when fixed. */
  brierInSample: figure,
  /** The fit on every question. Paste it as a configuration's `calibration`, or give it to `calibrate`. */
  fixed: z.record(z.string(), z.json()),
  /** Each fitted value's lowest and highest over the folds. */
  spread: z.array(z.object({ parameter: z.string(), min: z.number(), max: z.number() })),
  atBoundary: z.boolean(),
});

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
  /** The share of forecasts that gave a probability. */
  coverage: figure,
  repeats: z.number(),
  baseRate: figure,
  brier: figure,
  logScore: figure,
  ece: figure,
  eceEqualMass: figure,
  sharpness: figure,
  /** Null too where every outcome is the same. */
  auc: figure,
  skill: figure,
  /** Ten equal-width bins, without the empty ones. */
  reliability: z.array(reliabilityBinSchema),
  corp: corpSchema.nullable(),
  calibration: calibrationSummarySchema.nullable(),

  // The rest comes from a run, and so is absent from `score`.
  /** The run's id; 0 where it is not stored. */
  run: z.number().optional(),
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
});
export type ConfigSummary = z.infer<typeof configSummarySchema>;
