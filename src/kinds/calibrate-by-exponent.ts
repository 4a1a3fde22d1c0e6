import type { AnswerValue } from '../domain/answer.ts';
import type { Outcome } from '../domain/question.ts';
import { DEFAULT_RANGE, exponentsToTry } from '../scoring/calibration/fit-exponent.ts';
import type { CalibrationOptions } from '../scoring/calibration/spec.ts';
import { groupBy } from '../scoring/group-by.ts';
import { LOG_CLIP } from '../scoring/loss.ts';
import { mean, sum } from '../scoring/moments.ts';
import {
  type Answered,
  type Calibrated,
  clusterOf,
  endOfRangeWarning,
  fittedHereWarning,
  NOT_CALIBRATED,
  unfittable,
} from './calibration.ts';
import type { Distribution } from './kind.ts';
import { logPool } from './pools.ts';
import type { ExponentFit } from './summary.ts';

type Options = Extract<CalibrationOptions, { method: 'exponent' }>;

/** A pasted fit was perhaps rounded to three digits. */
const SAME_FIT = 5e-3;

/**
 * Raises every chance to one power (temperature scaling): over 1 sharpens an answer, and under 1 widens it. A fitted
 * exponent is the one with the best log score, and each resolved question gets one that never saw its cluster.
 */
export function calibrateByExponent(
  distribution: Distribution<AnswerValue>,
  options: Options,
  forecasts: readonly Answered[],
): Calibrated<ExponentFit> {
  const raised = ({ answer, question }: Answered, exponent: number): AnswerValue =>
    distribution.fromChances(
      logPool([distribution.chances(answer, question)], distribution.evenChances(question), exponent),
      question,
    );
  const lossOf = ({ question }: Answered, chances: number[]): number =>
    -Math.log(Math.max(LOG_CLIP, chances[distribution.indexOf(question.outcome as Outcome, question)] as number));
  const exponents = exponentsToTry(options.range ?? DEFAULT_RANGE, options.step);
  const lossesOf = (forecast: Answered): number[] => {
    const { answer, question } = forecast;
    const [chances, even] = [distribution.chances(answer, question), distribution.evenChances(question)];
    return exponents.map((exponent) => lossOf(forecast, logPool([chances], even, exponent)));
  };
  const best = (losses: number[]): number =>
    losses.reduce((least, loss, at) => (loss < (losses[least] as number) ? at : least), 0);
  const total = (rows: number[][]): number[] => exponents.map((_, at) => sum(rows.map((row) => row[at] as number)));

  const resolved = forecasts.filter(({ question }) => question.outcome !== undefined);
  const logBefore = mean(resolved.map((one) => lossOf(one, distribution.chances(one.answer, one.question))));
  const clusters = [...groupBy(resolved, clusterOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  const foldCount = typeof options.folds === 'number' ? Math.min(options.folds, clusters.length) : clusters.length;
  const folds = [...groupBy(clusters, (_, rank) => rank % foldCount).values()].map((fold) => {
    const members = fold.flatMap(([, own]) => own);
    return { members, losses: total(members.map(lossesOf)) };
  });
  const losses = total(folds.map((fold) => fold.losses));
  const fitted = exponents[best(losses)] as number;

  const { exponent } = options;
  if (exponent !== undefined) {
    for (const forecast of forecasts) forecast.answer = raised(forecast, exponent);
    if (resolved.length === 0) return NOT_CALIBRATED;
    const warnings = Math.abs(exponent - fitted) < SAME_FIT ? [fittedHereWarning('exponent')] : [];
    return { summary: { exponent, validation: 'fixed', logBefore, logInSample: null }, reasons: [], warnings };
  }
  const refusal = unfittable(resolved);
  if (refusal) return refusal;
  for (const forecast of forecasts) {
    if (forecast.question.outcome === undefined) forecast.answer = raised(forecast, fitted);
  }
  for (const fold of folds) {
    const without = exponents[best(losses.map((loss, at) => loss - (fold.losses[at] as number)))] as number;
    for (const forecast of fold.members) {
      forecast.inSample = raised(forecast, fitted);
      forecast.answer = raised(forecast, without);
    }
  }
  const validation = foldCount === clusters.length ? 'leave-one-out' : `${foldCount}-fold`;
  return {
    summary: {
      exponent: fitted,
      validation,
      logBefore,
      logInSample: (losses[best(losses)] as number) / resolved.length,
    },
    fittedValues: 1,
    reasons: [],
    warnings: fitted === exponents[0] || fitted === exponents.at(-1) ? [endOfRangeWarning(fitted)] : [],
  };
}
