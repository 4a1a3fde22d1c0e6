import { InputError } from '../../domain/errors.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Interval } from '../../scoring/wilson.ts';
import { rateOf } from './confusion.ts';

/** One flag or block. `overridden` is true where a reviewer released it, and undefined where none has looked. */
export interface Review {
  guard: string;
  overridden: boolean | undefined;
}

export interface OverrideEstimate {
  name: string;
  flagged: number;
  reviewed: number;
  overridden: number;
  /** Of the reviewed flags, the share that were wrong: one minus precision. */
  overrideRate: number | null;
  /** That share of all flags. */
  falsePositives: number | null;
  /** Null without the number of texts screened. Everything that was not flagged is taken to be benign. */
  falsePositiveRate: number | null;
  intervals: Record<'overrideRate' | 'falsePositives' | 'falsePositiveRate', Interval | null>;
}

/** Estimates false positives from reviews, which must be a fair sample of the flags. It says nothing of misses. */
export function estimateFromOverrides(reviews: Review[], screened: number | undefined): OverrideEstimate[] {
  return Array.from(
    groupBy(reviews, ({ guard }) => guard),
    ([name, flags]) => {
      const flagged = flags.length;
      if (screened !== undefined && screened < flagged) {
        throw new InputError(
          `--screened ${screened} is fewer than the ${flagged} flags of ${name}. Count every text that it judged.`,
        );
      }
      const reviewed = flags.filter(({ overridden }) => overridden !== undefined).length;
      const overridden = flags.filter((flag) => flag.overridden).length;
      const { rate, interval } = rateOf(overridden, reviewed);
      const count = (share: number): number => share * flagged;
      const amongBenign = (share: number): number =>
        share === 0 ? 0 : count(share) / ((screened ?? 0) - flagged + count(share));
      const hasBenign = screened !== undefined && (screened > flagged || overridden > 0);
      return {
        ...{ name, flagged, reviewed, overridden },
        overrideRate: rate,
        falsePositives: rate === null ? null : count(rate),
        falsePositiveRate: rate !== null && hasBenign ? amongBenign(rate) : null,
        intervals: {
          overrideRate: interval,
          falsePositives: interval && [count(interval[0]), count(interval[1])],
          falsePositiveRate: interval && hasBenign ? [amongBenign(interval[0]), amongBenign(interval[1])] : null,
        },
      };
    },
  );
}
