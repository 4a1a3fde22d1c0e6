import { tQuantile, twoSidedP } from './distributions.ts';
import { sum } from './moments.ts';
import type { Interval } from './wilson.ts';

/** Differences this small are rounding, as when one mean is summed in two orders. */
export const NEGLIGIBLE = 1e-12;

export interface ClusteredMean {
  mean: number;
  /** Null with one cluster. */
  standardError: number | null;
  interval: Interval | null;
  p: number | null;
}

/**
 * The mean of every value, with its CR1 standard error, sqrt(G / (G - 1) * sum of squared cluster residuals) / n, and
 * the 95% t interval on G - 1 degrees of freedom. With one value a cluster this is the plain t test.
 */
export function clusteredMean(clusters: readonly (readonly number[])[]): ClusteredMean {
  if (clusters.every((values) => values.every((value) => Math.abs(value) <= NEGLIGIBLE))) {
    return { mean: 0, standardError: 0, interval: [0, 0], p: 1 };
  }
  const count = sum(clusters.map((values) => values.length));
  const mean = sum(clusters.map(sum)) / count;
  const degrees = clusters.length - 1;
  if (degrees === 0) return { mean, standardError: null, interval: null, p: null };
  const squares = sum(clusters.map((values) => (sum(values) - mean * values.length) ** 2));
  const standardError = Math.sqrt((squares * clusters.length) / degrees) / count;
  const half = tQuantile(0.975, degrees) * standardError;
  const p = Math.abs(mean) <= NEGLIGIBLE ? 1 : twoSidedP(mean / standardError, degrees);
  return { mean, standardError, interval: [mean - half, mean + half], p };
}

/** How many equal clusters these amount to: n^2 / the sum of their squared sizes. */
export function effectiveClusters(clusters: readonly (readonly unknown[])[]): number {
  return sum(clusters.map((values) => values.length)) ** 2 / sum(clusters.map((values) => values.length ** 2));
}

/** The leave-one-cluster-out standard error, which a large cluster cannot hide from. It takes two clusters. */
export function jackknifeError(clusters: readonly (readonly number[])[], mean: number): number {
  const count = sum(clusters.map((values) => values.length));
  const shifts = clusters.map((values) => (sum(values) - mean * values.length) / (count - values.length));
  return Math.sqrt((sum(shifts.map((shift) => shift ** 2)) * (clusters.length - 1)) / clusters.length);
}
