import { type ClusteredMean, clusteredMean, NEGLIGIBLE } from './clustered-mean.ts';
import { tQuantile, twoSidedP, Z_95, Z_POWER } from './distributions.ts';
import { holm } from './holm.ts';
import type { Metric } from './loss.ts';
import { differencesOf, intoClusters, type Pair, type PairedQuestion, pairUp } from './pairs.ts';
import { type RepeatNoise, repeatNoise } from './repeat-noise.ts';
import { cautiousInterval, tooFew, tooFewUpsets } from './small-samples.ts';
import type { Interval } from './wilson.ts';

export interface Criterion {
  metric: Metric;
  /** The largest difference that does not matter. */
  margin: number;
}

/** Candidate minus baseline, so negative is better. A figure is null where the sample cannot give it. */
export interface PairedTest extends Criterion {
  questions: number;
  clusters: number;
  difference: number | null;
  standardError: number | null;
  /** 95%, cluster-robust t. */
  interval: Interval | null;
  /** A wider interval that allows for skew and unequal clusters; given where `interval` cannot be trusted. */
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

export const SIGNIFICANCE = 0.05;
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

/** Why a lead that the t test calls significant may have the wrong sign, if it may. */
function doubtAboutSign(clusters: readonly Pair[][], estimate: ClusteredMean, fitError: number): string | undefined {
  const { mean: difference, standardError, p } = estimate;
  if (p === null || standardError === null || p >= SIGNIFICANCE) return undefined;
  const withFit = twoSidedP(difference / Math.hypot(standardError, fitError), clusters.length - 1);
  return withFit >= SIGNIFICANCE ? FIT_EXPLAINS_IT : tooFewUpsets(clusters, difference);
}

function verdictOf(test: Omit<PairedTest, 'verdict'>): PairedTest['verdict'] {
  const { withheld, pAdjusted, difference, interval, margin, reasons } = test;
  if (withheld || pAdjusted === null || difference === null || !interval) return 'inconclusive';
  if (pAdjusted < SIGNIFICANCE && reasons.length === 0) return difference < 0 ? 'better' : 'worse';
  return isWithin(margin, interval) ? 'equivalent' : 'inconclusive';
}

function questionsToDetect(margin: number, standardError: number, questions: number, clusters: number): number | null {
  if (margin === 0) return null;
  // The normal formula, and the z^2 / 2 more clusters that a t test costs.
  const needed = clusters * (((Z_95 + Z_POWER) * standardError) / margin) ** 2 + Z_95 ** 2 / 2;
  return Math.ceil((needed * questions) / clusters);
}

/**
 * One candidate against the baseline, as if it were the only one: see `correctTogether`. `fitError` is the standard
 * error that fitting a calibration adds, which the spread of the differences does not show.
 */
export function pairedTest(
  questions: readonly PairedQuestion[],
  { metric, margin }: Criterion,
  fitError = 0,
): PairedTest {
  const pairs = questions.map((question) => pairUp(question, metric));
  const clusters = intoClusters(pairs);
  const base = { metric, margin, questions: pairs.length, clusters: clusters.length, ...NO_FIGURES };
  if (pairs.length === 0) {
    const reasons = ['No question that both sides forecast has an outcome yet.'];
    return { ...base, verdict: 'inconclusive', withheld: true, reasons };
  }
  const estimate = clusteredMean(differencesOf(clusters));
  const { mean: difference, standardError, interval, p } = estimate;
  const identical = pairs.every((pair) => Math.abs(pair.ifNo) <= NEGLIGIBLE && Math.abs(pair.ifYes) <= NEGLIGIBLE);
  const thin = identical ? undefined : tooFew(clusters);
  const reason = thin ?? doubtAboutSign(clusters, estimate, fitError);
  const test: Omit<PairedTest, 'verdict'> = {
    ...base,
    difference,
    standardError,
    interval,
    p,
    pAdjusted: p,
    identical,
    withheld: reason !== undefined,
    reasons: reason ? [reason] : [],
  };
  if (identical) test.detectable = 0;
  else if (standardError !== null && interval && clusters.length > 1) {
    const cautious = cautiousInterval(clusters, difference, fitError);
    // The sign of a lead can be in doubt while it is plainly too small to matter.
    if (!thin && isWithin(margin, cautious)) test.withheld = false;
    const degrees = clusters.length - 1;
    const reach = Math.max(cautious[1] - difference, difference - cautious[0]);
    if (reach > NOTABLY_WIDER * (interval[1] - difference)) test.cautiousInterval = cautious;
    test.detectable = (tQuantile(0.975, degrees) + tQuantile(0.8, degrees)) * standardError;
    test.questionsNeeded = questionsToDetect(margin, standardError, pairs.length, clusters.length);
    test.noise = repeatNoise(pairs, metric, standardError);
  }
  return { ...test, verdict: verdictOf(test) };
}

/** Applies Holm's correction across the tests, and gives each the verdict that follows. */
export function correctTogether<Test extends PairedTest>(tests: readonly Test[]): Test[] {
  const adjusted = holm(tests.flatMap((test) => test.p ?? []));
  return tests.map((test) => {
    const corrected = { ...test, pAdjusted: test.p === null ? null : (adjusted.shift() ?? null) };
    return { ...corrected, verdict: verdictOf(corrected) };
  });
}
