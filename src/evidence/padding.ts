// The constants here were fitted on the tuning part of bench/scope.mjs.
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import type { QuestionWords } from './query-distance.ts';

/** One word pulls 0.54 at the most, so it takes three. */
const HEAVY_PULL = 1.1;
const DOUBT_IF_HEAVY = 0.08;
/** Shares of the questions whose documents hold a word. */
const HELD = { peak: Math.exp(-2), common: 0.8 };

/** One question: the filler that only one of two sides put in its queries. */
export interface Padding {
  filler: string[];
  words: QuestionWords;
}

/**
 * How far a word reorders a keyword engine's results: not at all if no document holds it, or if nearly all do. Between
 * the peak and those it does not fall, because a padded search's own results hold the word for having been pulled in.
 */
function pullOf(heldShare: number): number {
  if (heldShare === 0 || heldShare >= HELD.common) return 0;
  const share = Math.min(heldShare, HELD.peak);
  return share * Math.log(share) ** 2;
}

/** The doubt, from 0 to 1, that filler on most questions casts on each. An engine that matches words matches these too. */
export function paddingDoubt(questions: readonly Padding[]): number {
  const uses = questions.flatMap(({ filler, words }) => filler.map((word) => ({ word, isHeld: words.held.has(word) })));
  const habits = [...groupBy(uses, ({ word }) => word).values()].filter(({ length }) => length > questions.length / 2);
  const pull = sum(habits.map((habit) => pullOf(mean(habit.map(({ isHeld }) => Number(isHeld))))));
  return pull > HEAVY_PULL ? DOUBT_IF_HEAVY : 0;
}
