import * as z from 'zod';
import { scoreForecasts } from '../../scoring/scores.ts';
import { type AnsweredQuestion, reliabilitySchema } from '../summary.ts';

const figure = z.number().nullable();

/** The isotonic (CORP) curve. Brier = miscalibration - discrimination + uncertainty. */
const corpSchema = z.object({
  miscalibration: z.number(),
  discrimination: z.number(),
  uncertainty: z.number(),
  /** Flat steps, in order: forecasts from `low` to `high` came true at `observedRate`. */
  curve: z.array(z.object({ low: z.number(), high: z.number(), count: z.number(), observedRate: z.number() })),
});

export const calibrationSummarySchema = z.object({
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
export type CalibrationSummary = z.infer<typeof calibrationSummarySchema>;

/** All but `brier` and `logScore` are of a configuration's yes-or-no questions alone. */
export const probabilitySummarySchema = z.object({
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
  reliability: reliabilitySchema,
  corp: corpSchema.nullable(),
});

const NO_SCORES = {
  baseRate: null,
  brier: null,
  logScore: null,
  ece: null,
  eceEqualMass: null,
  sharpness: null,
  auc: null,
  skill: null,
  reliability: [],
  corp: null,
};

/** Each question weighs the same however often it was repeated, so repeats do not narrow a bin's interval. */
export function summariseProbabilities(
  lines: readonly AnsweredQuestion<number>[],
  repeats: number,
): z.infer<typeof probabilitySummarySchema> {
  if (lines.length === 0) return NO_SCORES;
  const [probabilities, outcomes, weights]: [number[], number[], number[]] = [[], [], []];
  for (const line of lines) {
    for (const probability of line.answers) {
      probabilities.push(probability);
      outcomes.push(line.question.outcome as number);
      weights.push(1 / line.answers.length);
    }
  }
  const {
    reliability,
    reliabilityEqualMass: _,
    corp,
    ...scores
  } = scoreForecasts(probabilities, outcomes, repeats > 1 ? { weights } : {});
  const inForecasts = <Group extends { count: number }>(group: Group): Group => ({
    ...group,
    count: Math.round(group.count * repeats),
  });
  return {
    ...scores,
    reliability: reliability.map(inForecasts),
    corp: { ...corp, curve: corp.curve.map(inForecasts) },
  };
}
