import type { Metric } from '../scoring/loss.ts';
import { mean } from '../scoring/moments.ts';
import { meanLoss } from '../scoring/pairs.ts';
import type { ScoredQuestion, ScoredRun } from './scored-run.ts';

/**
 * A fit of k values scores 2k units worse out of sample than in sample, and what it gains by chance is a chi-squared on
 * k degrees of freedom, with a variance of 2k squared units. So the gap between the two scores gives that variance.
 */
function fitVariance({ fittedValues }: ScoredRun, lines: readonly ScoredQuestion[], metric: Metric): number {
  if (fittedValues === 0 || lines.length === 0) return 0;
  const gaps = lines.map(({ probabilities, inSample, question }) => {
    const outcome = question.outcome as number;
    return meanLoss(probabilities, outcome, metric) - meanLoss(inSample, outcome, metric);
  });
  return mean(gaps) ** 2 / (2 * fittedValues);
}

/**
 * The standard error that fitted calibrations add to a difference. The folds share most of their data, so their errors
 * move together and the spread over questions misses them. Two sides that are both fitted share most of theirs.
 */
export function fitError(
  scoredRuns: readonly [ScoredRun, ScoredRun],
  lines: readonly [ScoredQuestion, ScoredQuestion][],
  metric: Metric,
): number {
  const scored = lines.filter(([line]) => line.scored);
  const [from, to] = ([0, 1] as const).map((side) =>
    fitVariance(
      scoredRuns[side],
      scored.map((pair) => pair[side]),
      metric,
    ),
  ) as [number, number];
  return Math.sqrt(Math.abs(to - from));
}
