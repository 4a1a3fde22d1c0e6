import { clusteredMean, NEGLIGIBLE } from './clustered-mean.ts';
import { tQuantile, Z_95, Z_POWER } from './distributions.ts';
import { holm } from './holm.ts';
import type { Metric } from './loss.ts';
import { differencesOf, intoClusters, type PairedQuestion, pairUp } from './pairs.ts';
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

function verdictOf(test: Omit<PairedTest, 'verdict'>): PairedTest['verdict'] {
  const { withheld, pAdjusted, difference, interval, margin } = test;
  if (withheld || pAdjusted === null || difference === null || !interval) return 'inconclusive';
  if (pAdjusted < SIGNIFICANCE) return difference < 0 ? 'better' : 'worse';
  return interval[0] >= -margin && interval[1] <= margin ? 'equivalent' : 'inconclusive';
}

function questionsToDetect(margin: number, standardError: number, questions: number, clusters: number): number | null {
  if (margin === 0) return null;
  // The normal formula, and the z^2 / 2 more clusters that a t test costs.
  const needed = clusters * (((Z_95 + Z_POWER) * standardError) / margin) ** 2 + Z_95 ** 2 / 2;
  return Math.ceil((needed * questions) / clusters);
}

/** One candidate against the baseline, as if it were the only one: see `correctTogether`. */
export function pairedTest(questions: readonly PairedQuestion[], { metric, margin }: Criterion): PairedTest {
  const pairs = questions.map((question) => pairUp(question, metric));
  const clusters = intoClusters(pairs);
  const base = { metric, margin, questions: pairs.length, clusters: clusters.length, ...NO_FIGURES };
  if (pairs.length === 0) {
    const reasons = ['No question that both sides forecast has an outcome yet.'];
    return { ...base, verdict: 'inconclusive', withheld: true, reasons };
  }
  const { mean: difference, standardError, interval, p } = clusteredMean(differencesOf(clusters));
  const identical = pairs.every((pair) => Math.abs(pair.ifNo) <= NEGLIGIBLE && Math.abs(pair.ifYes) <= NEGLIGIBLE);
  const significant = p !== null && p < SIGNIFICANCE;
  const reason = identical
    ? undefined
    : (tooFew(clusters) ?? (significant ? tooFewUpsets(clusters, difference) : undefined));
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
    const cautious = cautiousInterval(clusters, difference);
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
