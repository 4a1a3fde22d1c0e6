import { tQuantile, twoSidedP } from './distributions.ts';

export const SIGNIFICANCE = 0.05;

/** How a t statistic is judged. */
export interface Threshold {
  p(t: number, degrees: number): number;
  /** The |t| at which p reaches `SIGNIFICANCE`; infinite where none does. */
  critical(degrees: number): number;
}

/** Student's t, for a sample whose size was settled beforehand. */
export const ONE_LOOK: Threshold = {
  p: twoSidedP,
  critical: (degrees) => tQuantile(1 - SIGNIFICANCE / 2, degrees),
};

/**
 * The true difference is mixed over a normal with a sixth of a cluster's standard deviation. That makes the sequence
 * tightest near 300 clusters, and within a tenth of that from 100 to 5,000. Choosing it from the data would void it.
 */
const PRIOR_PRECISION = 36;

const priorShare = (degrees: number): number => PRIOR_PRECISION / (PRIOR_PRECISION + degrees + 1);

/**
 * Lai's scale-free mixture of t tests. Its likelihood ratio, sqrt(r) ((1 + x) / (1 + r x))^(n / 2) with x = t^2 / (n - 1)
 * and r the prior's share of the precision, is a martingale when there is no difference. So it ever passes 20 in at most
 * 5% of studies, however often one looks. That is exact for normal differences, and holds for others as n grows.
 */
export const ANY_LOOK: Threshold = {
  p(t, degrees) {
    const r = priorShare(degrees);
    const inverse = r + (1 - r) / (1 + (t * t) / degrees);
    return Math.min(1, inverse ** ((degrees + 1) / 2) / Math.sqrt(r));
  },
  critical(degrees) {
    const r = priorShare(degrees);
    const inverse = (SIGNIFICANCE ** 2 * r) ** (1 / (degrees + 1));
    return inverse > r ? Math.sqrt((degrees * (1 - inverse)) / (inverse - r)) : Infinity;
  },
};
