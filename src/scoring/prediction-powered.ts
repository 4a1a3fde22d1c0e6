import { NEGLIGIBLE } from './clustered-mean.ts';
import { mean, sum } from './moments.ts';
import { intoClusters } from './pairs.ts';
import { ONE_LOOK, type Threshold } from './thresholds.ts';
import type { Interval } from './wilson.ts';

/** What the judge gave one side on one question, and what a person did, if one was asked. */
export interface Rating {
  score: number;
  label?: number | undefined;
}

export interface RatedPair {
  baseline: Rating;
  candidate: Rating;
  cluster?: string | number | undefined;
}

export interface Estimate {
  difference: number;
  standardError: number;
  degrees: number;
  interval: Interval | null;
  p: number;
}

/** With fewer labelled clusters than this on either side, the interval is not to be trusted. */
export const FEWEST_LABELLED = 20;
/** Of differences, and of disagreements with the judge: fewer do not show how common they are. */
const FEWEST_SEEN = 5;

const SIDES = ['baseline', 'candidate'] as const;
type Clusters = readonly RatedPair[][];

/** A difference of two means, and how far each cluster pulls it. The pulls' squares add up to its variance. */
interface Term {
  value: number;
  pulls: number[];
}

function differenceOfMeans(clusters: Clusters, read: (rating: Rating) => number | undefined): Term {
  const [from, to] = SIDES.map((side): Term => {
    const values = clusters.map((pairs) => pairs.flatMap((pair) => read(pair[side]) ?? []));
    const all = values.flat();
    const centre = mean(all);
    // CR2, as in `clusteredMean`.
    const pull = (own: number[]): number =>
      (sum(own) - centre * own.length) / Math.sqrt(all.length * (all.length - own.length));
    return { value: centre, pulls: values.map(pull) };
  }) as [Term, Term];
  return plus(to, -1, from);
}

function plus(a: Term, times: number, b: Term): Term {
  return { value: a.value + times * b.value, pulls: a.pulls.map((pull, at) => pull + times * (b.pulls[at] as number)) };
}

const covariance = (a: Term, b: Term): number => sum(a.pulls.map((pull, at) => pull * (b.pulls[at] as number)));

/** How many equal clusters the labels of the side with fewer amount to. */
export function labelledClusters(pairs: readonly RatedPair[]): number {
  const counts = SIDES.map((side) => {
    const sizes = intoClusters(pairs.filter((pair) => pair[side].label !== undefined)).map(({ length }) => length);
    return sum(sizes) ** 2 / sum(sizes.map((size) => size ** 2)) || 0;
  });
  return Math.min(...counts);
}

/** Where hardly any cluster shows a gap, the variance of one more going each way by the whole range of the labels. */
function unseenVariance(clusters: Clusters, count: number, read: (rating: Rating, label: number) => number): number {
  const gapOf = (pair: RatedPair): number => {
    const [from = 0, to = 0] = SIDES.map((side) =>
      pair[side].label === undefined ? 0 : read(pair[side], pair[side].label),
    );
    return Math.abs(to - from);
  };
  if (clusters.filter((pairs) => pairs.some((pair) => gapOf(pair) > NEGLIGIBLE)).length >= FEWEST_SEEN) return 0;
  const labels = clusters.flat().flatMap((pair) => SIDES.flatMap((side) => pair[side].label ?? []));
  const range = labels.reduce((a, b) => Math.max(a, b), 0) - labels.reduce((a, b) => Math.min(a, b), 0) || 1;
  return 2 * (range / count) ** 2;
}

function estimateOf(difference: number, variance: number, degrees: number, threshold: Threshold): Estimate {
  const standardError = Math.sqrt(variance);
  const half = threshold.critical(degrees) * standardError;
  const p = Math.abs(difference) <= NEGLIGIBLE ? 1 : threshold.p(difference / standardError, degrees);
  return {
    difference,
    standardError,
    degrees,
    interval: Number.isFinite(half) ? [difference - half, difference + half] : null,
    p,
  };
}

/**
 * The difference that people would find on all questions, from their labels on a random part and a judge's scores on
 * all: the labels' difference + weight * (the judge's on all - the judge's on that part). This is prediction-powered
 * inference with power tuning (Angelopoulos, Duchi and Zrnic, 2023). The bracket averages zero however biased the judge
 * is, and the weight is that which leaves the least variance, so a useless judge gets none.
 */
export function predictionPowered(
  pairs: readonly RatedPair[],
  threshold: Threshold = ONE_LOOK,
): { corrected: Estimate; labelsAlone: Estimate; weight: number } {
  const clusters = intoClusters(pairs);
  const count = labelledClusters(pairs);
  const people = differenceOfMeans(clusters, ({ label }) => label);
  const judgeOnAll = differenceOfMeans(clusters, ({ score }) => score);
  const judgeOnPart = differenceOfMeans(clusters, ({ score, label }) => (label === undefined ? undefined : score));
  const shift = plus(judgeOnAll, -1, judgeOnPart);

  const aloneVariance = covariance(people, people) + unseenVariance(clusters, count, (_, label) => label);
  const labelsAlone = estimateOf(people.value, aloneVariance, count - 1, threshold);
  const spread = covariance(shift, shift);
  const weight = spread > NEGLIGIBLE ** 2 ? Math.max(0, -covariance(people, shift) / spread) : 0;
  const powered = plus(people, weight, shift);
  const unseen = Math.max(
    unseenVariance(clusters, count, (_, label) => label),
    unseenVariance(clusters, count, ({ score }, label) => label - score),
  );
  // The weight was fitted to these labels, which costs a degree of freedom and adds an error of its own.
  const variance = (covariance(powered, powered) * (count - 1)) / (count - 3) + unseen;
  if (variance >= aloneVariance) return { corrected: labelsAlone, labelsAlone, weight: 0 };
  return { corrected: estimateOf(powered.value, variance, count - 2, threshold), labelsAlone, weight };
}
