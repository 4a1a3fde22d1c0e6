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

/**
 * A habit steers the search where the documents differ in holding its word. It does not where their titles have it
 * (a synonym for what was found anyway). Where they lack it, they say nothing of it: that is null.
 */
export function habitWeights(pairings: readonly QueryPairing[]): Map<string, number | null> {
  const changedIn = new Map<string, QuestionWords[]>();
  for (const { asked, known, words } of pairings) {
    const [now, before] = [new Set(asked.flat()), new Set(known.flat())];
    for (const word of [...now, ...before].filter((word) => now.has(word) !== before.has(word))) {
      if (!changedIn.get(word)?.push(words)) changedIn.set(word, [words]);
    }
  }
  const least = Math.max(HABIT.leastQuestions, HABIT.leastShare * pairings.length);
  const habits = [...changedIn].filter(([, questions]) => questions.length >= least);
  return new Map(
    habits.map(([word, questions]) => {
      const inPools = questions.filter(({ held }) => held.has(word)).length / questions.length;
      const inTitles = questions.filter((words) => words.inTitles.has(word)).length / questions.length;
      if (inTitles >= HABIT.leastInTitles) return [word, 0];
      return [word, inPools < HABIT.leastInPools ? null : HABIT.weight];
    }),
  );
}

/** A query's topic: of its words that most questions search for, those in the most titles. */
export function topicsAmong(pairings: readonly QueryPairing[]): (query: readonly string[]) => string[] {
  const uses = pairings.flatMap(({ known, words }) =>
    [...new Set(known.flat())].map((word) => ({ word, share: words.inTitles.get(word) ?? 0 })),
  );
  const shares = new Map<string, number>();
  for (const [word, each] of groupBy(uses, ({ word }) => word)) {
    const isShared = each.length >= HABIT.leastQuestions && each.length > pairings.length / 2;
    if (isShared && mean(each.map(({ share }) => Math.sign(share))) >= HABIT.leastInTitles)
      shares.set(word, mean(each.map(({ share }) => share)));
  }
  return (query) => {
    const most = Math.max(...query.map((word) => shares.get(word) ?? 0));
    return query.filter((word) => (shares.get(word) ?? 0) > NEARLY * most);
  };
}
