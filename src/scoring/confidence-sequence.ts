import { clusteredMean } from './clustered-mean.ts';
import { differencesOf, intoClusters, type ScorePair } from './pairs.ts';
import { ANY_LOOK } from './thresholds.ts';
import type { Interval } from './wilson.ts';

export interface SequencePoint {
  /** How many of the pairs it rests on. */
  questions: number;
  difference: number;
  interval: Interval | null;
}

/** Enough for a smooth plot, while the cost stays linear in the questions. */
const MOST_POINTS = 100;

/**
 * The sequential interval as it stood after each of `looks`, which are rising counts of the pairs. Each point stands on
 * its own, without intersecting those before it, because a cluster can grow and an outcome be corrected.
 */
export function confidenceSequence(pairs: readonly ScorePair[], looks: readonly number[]): SequencePoint[] {
  const step = Math.ceil(looks.length / MOST_POINTS);
  return looks
    .filter((_, i) => (looks.length - 1 - i) % step === 0)
    .map((questions) => {
      const { mean, standardError, interval } = clusteredMean(
        differencesOf(intoClusters(pairs.slice(0, questions))),
        ANY_LOOK,
      );
      // Scores that have not varied yet bound nothing.
      return { questions, difference: mean, interval: standardError ? interval : null };
    });
}
