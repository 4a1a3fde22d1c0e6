// The constants here were fitted on the tuning part of bench/scope.mjs.
import { groupBy } from '../scoring/group-by.ts';
import { mean } from '../scoring/moments.ts';
import type { QuestionWords } from './query-words.ts';

/** A word that one side adds or drops on this share of questions is a habit, and pushes every question the same way. */
export const HABIT = { leastShare: 0.1, leastQuestions: 3, weight: 0.15, leastInPools: 0.2, leastInTitles: 0.25 };
/** A word in nearly as many titles as the commonest is part of the topic too. */
const NEARLY = 2 / 3;

/** One question's queries, as words: those that were asked, and those that they are held against. */
export interface QueryPairing {
  asked: string[][];
  known: string[][];
  words: QuestionWords;
}

/** A word in one question's queries. */
interface Use {
  word: string;
  words: QuestionWords;
}

/** By word: its uses, of those that `pick` takes from each question. */
function usesOf(pairings: readonly QueryPairing[], pick: (pairing: QueryPairing) => string[]): [string, Use[]][] {
  const uses = pairings.flatMap((pairing) => pick(pairing).map((word) => ({ word, words: pairing.words })));
  return [...groupBy(uses, ({ word }) => word)];
}

const shareIn = (place: keyof QuestionWords, uses: Use[]): number =>
  uses.filter(({ word, words }) => words[place].has(word)).length / uses.length;
const isInTitles = (uses: Use[]): boolean => shareIn('inTitles', uses) >= HABIT.leastInTitles;

function changedWords({ asked, known }: QueryPairing): string[] {
  const [now, before] = [new Set(asked.flat()), new Set(known.flat())];
  return [...now, ...before].filter((word) => now.has(word) !== before.has(word));
}

/**
 * A habit steers the search where the documents differ in holding its word. It does not where their titles have it
 * (a synonym for what was found anyway). Where they lack it, they say nothing of it: that is null.
 */
export function habitWeights(pairings: readonly QueryPairing[]): Map<string, number | null> {
  const least = Math.max(HABIT.leastQuestions, HABIT.leastShare * pairings.length);
  const habits = usesOf(pairings, changedWords).filter(([, uses]) => uses.length >= least);
  return new Map(
    habits.map(([word, uses]) => {
      if (isInTitles(uses)) return [word, 0];
      return [word, shareIn('held', uses) < HABIT.leastInPools ? null : HABIT.weight];
    }),
  );
}

/** A query's topic: of its words that most questions search for, those in the most titles. */
export function topicsAmong(pairings: readonly QueryPairing[]): (query: readonly string[]) => string[] {
  const shares = new Map<string, number>();
  for (const [word, uses] of usesOf(pairings, ({ known }) => [...new Set(known.flat())])) {
    const isShared = uses.length >= HABIT.leastQuestions && uses.length > pairings.length / 2;
    if (isShared && isInTitles(uses)) shares.set(word, mean(uses.map(({ words }) => words.inTitles.get(word) ?? 0)));
  }
  return (query) => {
    const most = Math.max(...query.map((word) => shares.get(word) ?? 0));
    return query.filter((word) => (shares.get(word) ?? 0) > NEARLY * most);
  };
}
