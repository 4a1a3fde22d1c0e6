import { sum } from './moments.ts';
import { ONE_LOOK, type Threshold } from './thresholds.ts';
import type { Interval } from './wilson.ts';

/** Differences this small are rounding, as when one mean is summed in two orders. */
export const NEGLIGIBLE = 1e-12;

export interface ClusteredMean {
  mean: number;
  /** Null with one cluster. */
  standardError: number | null;
  degrees: number;
  /** Null also where the data do not bound the mean yet. */
  interval: Interval | null;
  p: number | null;
}

/**
 * Bell and McCaffrey's degrees of freedom for the mean: tr(M)^2 / tr(M^2), where M is the covariance of the clusters'
 * rescaled residuals. It is G - 1 for G equal clusters, and falls toward 1 as one of them takes over.
 */
function degreesOfFreedom(shares: readonly number[]): number {
  const leverages = shares.map((share) => share ** 2 / (1 - share));
  const offDiagonal = sum(leverages) ** 2 - sum(leverages.map((leverage) => leverage ** 2));
  return 1 / (sum(shares.map((share) => share ** 2)) + offDiagonal);
}

/**
 * The mean of every value, with its CR2 standard error and 95% interval. A large cluster pulls the mean toward itself
 * and so hides its own residual, which CR2 undoes by dividing the square by 1 - the cluster's share of the values.
 * With one value a cluster this is the plain t test.
 */
export function clusteredMean(
  clusters: readonly (readonly number[])[],
  threshold: Threshold = ONE_LOOK,
): ClusteredMean {
  const count = sum(clusters.map((values) => values.length));
  const degrees = clusters.length > 1 ? degreesOfFreedom(clusters.map((values) => values.length / count)) : 0;
  if (clusters.every((values) => values.every((value) => Math.abs(value) <= NEGLIGIBLE))) {
    return { mean: 0, standardError: 0, degrees, interval: [0, 0], p: 1 };
  }
  const mean = sum(clusters.map(sum)) / count;
  if (degrees === 0) return { mean, standardError: null, degrees, interval: null, p: null };
  const squares = clusters.map((values) => (sum(values) - mean * values.length) ** 2 / (1 - values.length / count));
  const standardError = Math.sqrt(sum(squares)) / count;
  const half = threshold.critical(degrees) * standardError;
  const p = Math.abs(mean) <= NEGLIGIBLE ? 1 : threshold.p(mean / standardError, degrees);
  return { mean, standardError, degrees, interval: Number.isFinite(half) ? [mean - half, mean + half] : null, p };
}
