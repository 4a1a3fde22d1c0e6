// The constants here were fitted on the tuning part of bench/scope.mjs.
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import type { QuestionWords } from './query-words.ts';

/** One word pulls 0.54 at the most, so it takes three. */
const HEAVY_PULL = 1.1;
const DOUBT_IF_HEAVY = 0.08;
/** A share of the questions, whose documents hold a word. */
const PEAK = Math.exp(-2);
/** A share of the documents. */
const COMMON = 1 / 3;
/** From the share of a padded search's results that hold a word, to that of the questions whose documents would anyway. */
const UNPULLED = 0.6;

/** A word of filler that only one of two sides put in a question's queries. */
export interface Filler {
  word: string;
  /** Whether the provider itself answered them, so that the documents hold the word for having been pulled in. */
  wasSearched: boolean;
}

export interface Padding {
  filler: Filler[];
  words: QuestionWords;
}

/**
 * How far a word reorders a keyword engine's results: not at all if no document holds it, or if it is common. `held`
 * is the share of a question's documents that hold it.
 */
function pullOf(uses: { held: number; wasSearched: boolean }[]): number {
  const share = Math.min(
    mean(uses.map(({ held, wasSearched }) => (wasSearched ? held * UNPULLED : Math.sign(held)))),
    PEAK,
  );
  return share === 0 || mean(uses.map(({ held }) => held)) >= COMMON ? 0 : share * Math.log(share) ** 2;
}

/** The doubt, from 0 to 1, that filler on most questions casts on each. An engine that matches words matches these too. */
export function paddingDoubt(questions: readonly Padding[]): number {
  const uses = questions.flatMap(({ filler, words }) =>
    filler.map((use) => ({ ...use, held: words.held.get(use.word) ?? 0 })),
  );
  const habits = [...groupBy(uses, ({ word }) => word).values()].filter(({ length }) => length > questions.length / 2);
  const pull = sum(habits.map(pullOf));
  return pull > HEAVY_PULL ? DOUBT_IF_HEAVY : 0;
}
