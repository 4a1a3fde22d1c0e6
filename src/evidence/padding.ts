// The constants here were fitted on the tuning part of bench/scope.mjs.
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import type { QuestionWords } from './query-distance.ts';

/** One word pulls 0.54 at the most, so it takes three. */
const HEAVY_PULL = 1.1;
const DOUBT_IF_HEAVY = 0.08;

/** One question: the filler that only one of two sides put in its queries. */
export interface Padding {
  filler: string[];
  words: QuestionWords;
}

/** How far a word reorders a keyword engine's results: not at all if no document holds it, or if all do. */
const pullOf = (heldShare: number): number => (heldShare > 0 ? heldShare * Math.log(heldShare) ** 2 : 0);

/** The doubt, from 0 to 1, that filler on most questions casts on each. An engine that matches words matches these too. */
export function paddingDoubt(questions: readonly Padding[]): number {
  const uses = questions.flatMap(({ filler, words }) => filler.map((word) => ({ word, isHeld: words.held.has(word) })));
  const habits = [...groupBy(uses, ({ word }) => word).values()].filter(({ length }) => length > questions.length / 2);
  const pull = sum(habits.map((habit) => pullOf(mean(habit.map(({ isHeld }) => Number(isHeld))))));
  return pull > HEAVY_PULL ? DOUBT_IF_HEAVY : 0;
}
