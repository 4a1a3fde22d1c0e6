// The constants here were fitted on the tuning part of bench/scope.mjs.
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import type { QuestionWords } from './query-distance.ts';

/** One word pulls 0.54 at the most, so it takes three. */
const HEAVY_PULL = 1.1;
const DOUBT_IF_HEAVY = 0.08;
/** A share of the questions, whose documents hold a word. */
const PEAK = Math.exp(-2);
/** A share of the documents. */
const COMMON = 1 / 3;

/** One question: the filler that only one of two sides put in its queries. */
export interface Padding {
  filler: string[];
  words: QuestionWords;
}

/**
 * How far a word reorders a keyword engine's results: not at all if no document holds it, or if it is common. Past the
 * peak it does not fall, because a padded search's own results hold the word for having been pulled in. `held` is, for
 * each question, the share of its documents that hold the word.
 */
function pullOf(held: number[]): number {
  const share = Math.min(mean(held.map(Math.sign)), PEAK);
  return share === 0 || mean(held) >= COMMON ? 0 : share * Math.log(share) ** 2;
}

/** The doubt, from 0 to 1, that filler on most questions casts on each. An engine that matches words matches these too. */
export function paddingDoubt(questions: readonly Padding[]): number {
  const uses = questions.flatMap(({ filler, words }) =>
    filler.map((word) => ({ word, held: words.held.get(word) ?? 0 })),
  );
  const habits = [...groupBy(uses, ({ word }) => word).values()].filter(({ length }) => length > questions.length / 2);
  const pull = sum(habits.map((habit) => pullOf(habit.map(({ held }) => held))));
  return pull > HEAVY_PULL ? DOUBT_IF_HEAVY : 0;
}
