import { NEGLIGIBLE } from './clustered-mean.ts';
import { groupBy } from './group-by.ts';
import { LOSS, type Metric } from './loss.ts';
import { mean } from './moments.ts';

/** One way that a question could have resolved. */
export interface Possibility {
  /** The candidate's score minus the baseline's, had it resolved this way. */
  difference: number;
  /** The chance that each side gave it. */
  baseline: number;
  candidate: number;
}

/** One question as two configurations scored on it, on any scale: a score for each repeat. */
export interface ScorePair {
  baseline: readonly number[];
  candidate: readonly number[];
  /** Absent for a question that stands alone. */
  cluster?: string | number | undefined;
  /** Both gave the same answers. Equal scores do not show that: two wrong answers both score 0. */
  same?: boolean | undefined;
  /** Where the answers are probabilities. They let the test count upsets that have not happened yet. */
  possibilities?: readonly Possibility[] | undefined;
  /** Of a yes-or-no question only. */
  outcome?: number | undefined;
}

/** One resolved yes-or-no question, as two configurations forecast it: a probability for each repeat. */
export interface PairedQuestion {
  baseline: readonly number[];
  candidate: readonly number[];
  outcome: number;
  cluster?: string | number | undefined;
}

function meanLoss(probabilities: readonly number[], outcome: number, metric: Metric): number {
  return mean(probabilities.map((probability) => LOSS[metric](probability, outcome)));
}

export function scoreForecastPair(
  { baseline, candidate, outcome, cluster }: PairedQuestion,
  metric: Metric,
): ScorePair & { possibilities: Possibility[] } {
  const losses = (side: readonly number[]): number[] => side.map((probability) => LOSS[metric](probability, outcome));
  const possibilities = [0, 1].map((result) => ({
    difference: meanLoss(candidate, result, metric) - meanLoss(baseline, result, metric),
    baseline: Math.abs(1 - result - mean(baseline)),
    candidate: Math.abs(1 - result - mean(candidate)),
  }));
  const same = possibilities.every(({ difference }) => Math.abs(difference) <= NEGLIGIBLE);
  return { baseline: losses(baseline), candidate: losses(candidate), cluster, same, possibilities, outcome };
}

export function differenceOf({ baseline, candidate }: ScorePair): number {
  return mean(candidate) - mean(baseline);
}

export function intoClusters<Item extends Pick<ScorePair, 'cluster'>>(items: readonly Item[]): Item[][] {
  return [...groupBy(items, ({ cluster }, index) => (cluster === undefined ? index : String(cluster))).values()];
}

export function differencesOf(clusters: readonly ScorePair[][]): number[][] {
  return clusters.map((pairs) => pairs.map(differenceOf));
}
