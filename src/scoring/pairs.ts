import { groupBy } from './group-by.ts';
import { LOSS, type Metric } from './loss.ts';
import { mean } from './moments.ts';

/** One resolved question, as two configurations forecast it: a probability for each repeat. */
export interface PairedQuestion {
  baseline: readonly number[];
  candidate: readonly number[];
  outcome: number;
  /** Absent for a question that stands alone. */
  cluster?: string | number | undefined;
}

export interface Pair extends PairedQuestion {
  /** The candidate's loss minus the baseline's, each averaged over its repeats. */
  difference: number;
  /** What that difference is under each outcome. */
  ifNo: number;
  ifYes: number;
}

export function meanLoss(probabilities: readonly number[], outcome: number, metric: Metric): number {
  return mean(probabilities.map((probability) => LOSS[metric](probability, outcome)));
}

export function pairUp(question: PairedQuestion, metric: Metric): Pair {
  const { baseline, candidate, outcome, cluster } = question;
  const ifNo = meanLoss(candidate, 0, metric) - meanLoss(baseline, 0, metric);
  const ifYes = meanLoss(candidate, 1, metric) - meanLoss(baseline, 1, metric);
  return { baseline, candidate, outcome, cluster, ifNo, ifYes, difference: outcome === 1 ? ifYes : ifNo };
}

export function intoClusters<Item extends Pick<PairedQuestion, 'cluster'>>(items: readonly Item[]): Item[][] {
  return [...groupBy(items, ({ cluster }, index) => (cluster === undefined ? index : String(cluster))).values()];
}

export function differencesOf(clusters: readonly Pair[][]): number[][] {
  return clusters.map((pairs) => pairs.map((pair) => pair.difference));
}
