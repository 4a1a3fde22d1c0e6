import { sum, variance } from './moments.ts';
import type { ScorePair } from './pairs.ts';

export interface RepeatNoise {
  /** The share of the difference's variance that comes from the model answering differently each time. */
  modelShare: number;
  /** The standard error that endless repeats would leave. */
  floor: number;
  moreRepeatsHelp: boolean;
}

/** Below this share, endless repeats would narrow the interval by under a sixth. */
const WORTH_REPEATING = 0.3;

function varianceFromRepeats({ baseline: from, candidate: to }: ScorePair): number {
  if (from.length !== to.length) return variance(from) / from.length + variance(to) / to.length;
  // Repeat by repeat, because the noise of trials that both sides share cancels.
  return variance(to.map((score, repeat) => score - (from[repeat] as number))) / to.length;
}

/** Null unless both sides repeated every question. */
export function repeatNoise(pairs: readonly ScorePair[], standardError: number): RepeatNoise | null {
  if (standardError === 0 || pairs.some((pair) => pair.baseline.length < 2 || pair.candidate.length < 2)) return null;
  const fromRepeats = sum(pairs.map(varianceFromRepeats)) / pairs.length ** 2;
  const modelShare = Math.min(1, fromRepeats / standardError ** 2);
  return {
    modelShare,
    floor: standardError * Math.sqrt(1 - modelShare),
    moreRepeatsHelp: modelShare >= WORTH_REPEATING,
  };
}
