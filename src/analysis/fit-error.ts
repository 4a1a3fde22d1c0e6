import { scoreAnswers } from '../kinds/score-answers.ts';
import { mean } from '../scoring/moments.ts';
import type { LinePair } from './pair-scores.ts';
import { differenceScale } from './peers.ts';
import { type ScoredQuestion, type ScoredRun, scoresIn } from './scored-run.ts';

/**
 * A fit of k values scores 2k units worse out of sample than in sample, and what it gains by chance is a chi-squared on
 * k degrees of freedom, with a variance of 2k squared units. So the gap between the two scores gives that variance.
 */
function fitVariance({ fittedValues }: ScoredRun, lines: readonly ScoredQuestion[], metric: string): number {
  if (fittedValues === 0 || lines.length === 0) return 0;
  const gaps = lines.map(({ answers, inSample, question, peers }) => {
    const scoreOf = (given: typeof answers): number => mean(scoreAnswers(given, question)[metric] ?? [0]);
    return differenceScale(metric, peers) * (scoreOf(answers) - scoreOf(inSample));
  });
  return mean(gaps) ** 2 / (2 * fittedValues);
}

/**
 * The standard error that fitted calibrations add to a difference. The folds share most of their data, so their errors
 * move together and the spread over questions misses them. Two sides that are both fitted share most of theirs.
 */
export function fitError(
  scoredRuns: readonly [ScoredRun, ScoredRun],
  lines: readonly LinePair[],
  metric: string,
): number {
  const scored = lines.filter(([line]) => scoresIn(line, metric));
  const varianceOf = (side: 0 | 1): number =>
    fitVariance(
      scoredRuns[side],
      scored.map((pair) => pair[side]),
      metric,
    );
  return Math.sqrt(Math.abs(varianceOf(1) - varianceOf(0)));
}
