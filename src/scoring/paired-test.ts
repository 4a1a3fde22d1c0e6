import { type ClusteredMean, clusteredMean, NEGLIGIBLE } from './clustered-mean.ts';
import { tQuantile, Z_95, Z_POWER } from './distributions.ts';
import { holm } from './holm.ts';
import type { Metric } from './loss.ts';
import { differenceOf, differencesOf, intoClusters, type ScorePair } from './pairs.ts';
import { type RepeatNoise, repeatNoise } from './repeat-noise.ts';
import { cautiousInterval, tooFew, tooFewDiffer, tooFewUpsets } from './small-samples.ts';
import { ANY_LOOK, ONE_LOOK, SIGNIFICANCE, type Threshold } from './thresholds.ts';
import type { Interval } from './wilson.ts';

export interface Criterion<Name extends string = Metric> {
  metric: Name;
  /** The largest difference that does not matter. */
  margin: number;
  higherIsBetter?: boolean | undefined;
  /** Intervals and p values stay valid however often one looks. */
  sequential?: boolean | undefined;
}

/** Candidate minus baseline, so negative is better for a loss. A figure is null where the sample cannot give it. */
export interface PairedTest<Name extends string = Metric> extends Criterion<Name> {
  questions: number;
  clusters: number;
  difference: number | null;
  standardError: number | null;
  /** Fewer than the clusters, and far fewer where one of them is large. */
  degreesOfFreedom?: number;
  /** 95%, cluster-robust. */
  interval: Interval | null;
  /** A wider interval that allows for rare upsets and fitted calibrations; given where `interval` cannot be trusted. */
  cautiousInterval: Interval | null;
  p: number | null;
  pAdjusted: number | null;
  /** The true difference that this sample would detect four times in five. */
  detectable: number | null;
  /** Questions that it would take to detect a difference as small as the margin. */
  questionsNeeded: number | null;
  verdict: 'better' | 'worse' | 'equivalent' | 'inconclusive';
  identical: boolean;
  /** The sample cannot support a verdict; `reasons` says why. */
  withheld: boolean;
  /** Why the verdict is withheld, or is `equivalent` although p is small. */
  reasons: string[];
  noise: RepeatNoise | null;
}

/** The cautious interval is given once it reaches this much further than the plain one. */
const NOTABLY_WIDER = 1.2;

export const NO_FIGURES = {
  difference: null,
  standardError: null,
  interval: null,
  cautiousInterval: null,
  p: null,
  pAdjusted: null,
  detectable: null,
  questionsNeeded: null,
  noise: null,
  identical: false,
} as const;

const FIT_EXPLAINS_IT =
  'The fit is too uncertain to say which is better: a calibration fitted to this many questions moves the score by as much by chance.';

const isWithin = (margin: number, [low, high]: Interval): boolean => low >= -margin && high <= margin;

const thresholdOf = ({ sequential }: Criterion<string>): Threshold => (sequential ? ANY_LOOK : ONE_LOOK);

const candidateLeads = (difference: number, { higherIsBetter = false }: Criterion<string>): boolean =>
  difference > 0 === higherIsBetter;

/** Why a lead that the t test calls significant may have the wrong sign, if it may. */
function doubtAboutSign(
  clusters: readonly ScorePair[][],
  { mean: difference, standardError, degrees, p }: ClusteredMean,
  criterion: Criterion<string>,
  fitError: number,
): string | undefined {
  if (p === null || standardError === null || p >= SIGNIFICANCE) return undefined;
  const threshold = thresholdOf(criterion);
  if (threshold.p(difference / Math.hypot(standardError, fitError), degrees) >= SIGNIFICANCE) return FIT_EXPLAINS_IT;
  const trailing = candidateLeads(difference, criterion) ? 'baseline' : 'candidate';
  const errors = (Z_95 * threshold.critical(degrees)) / ONE_LOOK.critical(degrees);
  return tooFewUpsets(clusters, { difference, trailing, errors, sequential: criterion.sequential });
}

function verdictOf(test: Omit<PairedTest<string>, 'verdict'>): PairedTest['verdict'] {
  const { withheld, pAdjusted, difference, interval, margin, reasons } = test;
  if (withheld || pAdjusted === null || difference === null || !interval) return 'inconclusive';
  if (pAdjusted < SIGNIFICANCE && reasons.length === 0) return candidateLeads(difference, test) ? 'better' : 'worse';
  return isWithin(margin, interval) ? 'equivalent' : 'inconclusive';
}

function questionsToDetect(test: Omit<PairedTest<string>, 'verdict'>, standardError: number): number | null {
  const { margin, questions, clusters, sequential } = test;
  if (margin === 0) return null;
  // The normal formula, and the z^2 / 2 more clusters that a t test costs.
  const clustersFor = (z: number): number => clusters * (((z + Z_POWER) * standardError) / margin) ** 2 + z ** 2 / 2;
  const once = clustersFor(Z_95);
  // A sequence takes about twice as many, and its threshold hardly moves with their number.
  const needed = sequential ? clustersFor(ANY_LOOK.critical(Math.max(2 * once, 20))) : once;
  return Math.ceil((needed * questions) / clusters);
}

/**
 * One candidate against the baseline, as if it were the only one: see `correctTogether`. `fitError` is the standard
 * error that fitting a calibration adds, which the spread of the differences does not show.
 */
export function pairedTest<Name extends string>(
  pairs: readonly ScorePair[],
  criterion: Criterion<Name>,
  fitError = 0,
): PairedTest<Name> {
  const clusters = intoClusters(pairs);
  const base = { ...criterion, questions: pairs.length, clusters: clusters.length, ...NO_FIGURES };
  if (pairs.length === 0) {
    const reasons = ['No question that both sides forecast has an outcome yet.'];
    return { ...base, verdict: 'inconclusive', withheld: true, reasons };
  }
  const threshold = thresholdOf(criterion);
  const estimate = clusteredMean(differencesOf(clusters), threshold);
  const { mean: difference, standardError, degrees, interval, p } = estimate;
  const identical = pairs.every((pair) => pair.same && Math.abs(differenceOf(pair)) <= NEGLIGIBLE);
  const figures = { ...base, difference, standardError, degreesOfFreedom: degrees, interval, p, pAdjusted: p };
  if (identical) return { ...figures, identical, detectable: 0, verdict: 'equivalent', withheld: false, reasons: [] };

  const thin = tooFew(clusters);
  const reason = thin ?? tooFewDiffer(clusters) ?? doubtAboutSign(clusters, estimate, criterion, fitError);
  const test: Omit<PairedTest<Name>, 'verdict'> = {
    ...figures,
    withheld: reason !== undefined,
    reasons: reason ? [reason] : [],
  };
  const critical = degrees > 0 ? threshold.critical(degrees) : Infinity;
  if (standardError === null || !interval || critical === Infinity) {
    return { ...test, interval: null, verdict: 'inconclusive' };
  }
  const cautious = cautiousInterval(clusters, { difference, standardError, critical, fitError });
  // The sign of a lead can be in doubt while it is plainly too small to matter.
  if (!thin && isWithin(criterion.margin, cautious)) test.withheld = false;
  const reach = Math.max(cautious[1] - difference, difference - cautious[0]);
  if (reach > NOTABLY_WIDER * (interval[1] - difference)) test.cautiousInterval = cautious;
  test.detectable = (critical + tQuantile(0.8, degrees)) * standardError;
  test.questionsNeeded = questionsToDetect(test, standardError);
  test.noise = repeatNoise(pairs, standardError);
  return { ...test, verdict: verdictOf(test) };
}

/** Applies Holm's correction across the tests, and gives each the verdict that follows. */
export function correctTogether<Test extends PairedTest<string>>(tests: readonly Test[]): Test[] {
  const adjusted = holm(tests.flatMap((test) => test.p ?? []));
  return tests.map((test) => {
    const corrected = { ...test, pAdjusted: test.p === null ? null : (adjusted.shift() ?? null) };
    return { ...corrected, verdict: verdictOf(corrected) };
  });
}
