import * as z from 'zod';
import { KIND_NAMES } from '../domain/question.ts';
import { FAILURE_POLICIES } from '../domain/study.ts';
import { beforeOutcomesSchema } from './before-outcomes.ts';
import { changesSchema } from './changes.ts';
import { configSummarySchema } from './config-summary.ts';
import { judgeCheckSchema } from './judge-check.ts';
import { scopeSchema, supportSchema } from './scope/scope.ts';
import { scorerSummarySchema } from './scorer-summary.ts';
import { sequenceSchema } from './sequence.ts';

export const VERDICTS = ['better', 'worse', 'equivalent', 'inconclusive', 'invalid'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** One of the kind's metrics, or a scorer's name. */
export const metricSchema = z.string();
/** A difference is in the metric's own units, so this says which sign is the good one. */
export const higherIsBetterSchema = z.boolean().default(false);
export const intervalSchema = z.tuple([z.number(), z.number()]);
const figure = z.number().nullable();

/** Candidate minus baseline. Every figure is null where the verdict is `invalid`. */
export const contrastSchema = z.object({
  baseline: z.string(),
  candidate: z.string(),
  metric: metricSchema,
  higherIsBetter: higherIsBetterSchema,
  margin: z.number(),
  /** The factors that differ; `code` is the pipeline itself. */
  changed: z.array(z.string()),
  /** Resolved questions that both sides are scored on, and the clusters that they fall in. */
  questions: z.number(),
  clusters: z.number(),
  difference: figure,
  standardError: figure,
  /** Fewer than the clusters, and far fewer where one of them is large. */
  degreesOfFreedom: z.number().optional(),
  /** The interval and p stay valid however often one looks. */
  sequential: z.boolean().optional(),
  /** With `sequential`: the interval over time, and whether more questions are needed. */
  sequence: sequenceSchema.optional(),
  decision: z.enum(['stop', 'continue']).optional(),
  /** 95%, cluster-robust. */
  interval: intervalSchema.nullable(),
  /** A wider interval that allows for rare upsets and fitted calibrations; given where `interval` cannot be trusted. */
  cautiousInterval: intervalSchema.nullable(),
  p: figure,
  pAdjusted: figure,
  /** The true difference that this sample would detect four times in five. */
  detectable: figure,
  /** Questions that it would take to detect a difference as small as the margin. */
  questionsNeeded: figure,
  verdict: z.enum(VERDICTS),
  /** What the verdict covers. Absent for forecasts that no recording stands behind. */
  scope: scopeSchema.optional(),
  support: supportSchema.optional(),
  /** Both sides gave the same forecasts. */
  identical: z.boolean(),
  changes: changesSchema.optional(),
  judge: judgeCheckSchema.optional(),
  /** The verdict is `inconclusive` because the sample or the recording cannot support one; `reasons` says why. */
  withheld: z.boolean(),
  /** Why the verdict is invalid, withheld, or `equivalent` although p is small, as sentences. */
  reasons: z.array(z.string()),
  /** With repeats: the share of the variance that is the model's own noise, and the standard error without it. */
  noise: z.object({ modelShare: z.number(), floor: z.number(), moreRepeatsHelp: z.boolean() }).nullable(),
  /** What to do next, as sentences: sample size, repeats, attribution. */
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type Contrast = z.infer<typeof contrastSchema>;

/** One value of a question's field. Its p values are corrected over every split and candidate together. */
const splitSchema = z.object({
  field: z.string(),
  /** Null for the questions that lack the field. */
  value: z.string().nullable(),
  comparisons: z.array(contrastSchema),
});
export type Split = z.infer<typeof splitSchema>;

const questionRowSchema = z.object({
  question: z.string(),
  text: z.string(),
  cluster: z.string().nullable(),
  /** These three are absent for yes or no. */
  kind: z.enum(KIND_NAMES).optional(),
  options: z.array(z.string()).optional(),
  range: z.record(z.string(), z.json()).optional(),
  outcome: z.union([z.number(), z.string(), z.array(z.string())]).nullable(),
  /** One for each configuration that covers the question. Its figures are means over the repeats. */
  forecasts: z.array(
    z.object({
      config: z.string(),
      status: z.enum(['ok', 'abstained', 'failed']),
      probability: figure,
      /** For the other kinds, in a form that a pipeline may return. Of several texts, the most common. */
      answer: z.unknown().optional(),
      /** In the comparison's metric; null where the question is unresolved or the run invalid. */
      score: figure.default(null),
      /** The same, where lower is better. */
      loss: figure,
      /** What each scorer said. */
      reasons: z.record(z.string(), z.string()).optional(),
    }),
  ),
});
export type QuestionRow = z.infer<typeof questionRowSchema>;

export const comparisonSchema = z.object({
  schemaVersion: z.literal(1),
  /** False when any run or comparison is invalid: exit 3. */
  trusted: z.boolean(),
  simulated: z.boolean(),
  baseline: z.string(),
  metric: metricSchema,
  higherIsBetter: higherIsBetterSchema,
  margin: z.number(),
  sequential: z.boolean().optional(),
  onFailure: z.enum(FAILURE_POLICIES),
  /** The baseline first. */
  configs: z.array(configSummarySchema),
  comparisons: z.array(contrastSchema),
  scorers: z.array(scorerSummarySchema).optional(),
  /** Given while some questions are open. */
  beforeOutcomes: beforeOutcomesSchema.optional(),
  splits: z.array(splitSchema),
  rows: z.array(questionRowSchema),
  /** About the whole; each configuration and each comparison has its own too. */
  warnings: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;
