// The constants here were fitted on the tuning part of bench/scope.mjs; docs/scope.md reports the other.
import type { Document } from '../domain/provider.ts';
import { sum } from '../scoring/moments.ts';
import { queryTermsOf, termsOf } from './ranking/terms.ts';
import { createVocabulary, type Variants } from './ranking/vocabulary.ts';

/** Words that people and models add to a query without changing what it asks for. */
const FILLER = new Set(
  `all article articles background best can context could current detail detailed details explain explained fact
  facts find give help i info information into it its know known latest look me more most need new news now
  overview please question recent reference references regarding related report reports results search should show
  some source sources status summary tell there this today up update updates us want we web were where who whom
  why wiki wikipedia would you`.split(/\s+/),
);
const READ_CHARACTERS = 2000;
/** A word that none of a question's documents holds either did not shape them, or is another name for what did. */
const UNSEEN_WEIGHT = 0.2;
/** A search hangs on its rarest words, and a paraphrase changes the others. */
const EMPHASIS = 3;
/** A word that one side adds or drops on this share of questions is a habit, and pushes every question the same way. */
const HABIT = { leastShare: 0.1, leastQuestions: 3, weight: 0.15, leastInPools: 0.2, leastInTitles: 0.25 };
const OTHER_TOPIC_WEIGHT = 0.5;

/** What one question's recorded documents say about the words of its queries. */
export interface QuestionWords {
  /** Each word that some of them hold, with the share that do. */
  held: Map<string, number>;
  inTitles: Set<string>;
}

export function wordsOf(query: string): string[] {
  const terms = queryTermsOf(query);
  const telling = terms.filter((term) => !FILLER.has(term));
  return telling.length > 0 ? telling : terms;
}

/** Only the `wanted` words are kept, so that memory does not grow with the documents. */
export function readWords(documents: readonly Document[], wanted: ReadonlySet<string>): QuestionWords {
  const found = (text: string): Set<string> => new Set(termsOf(text).filter((word) => wanted.has(word)));
  const texts = new Set(documents.map(({ title, text }) => `${title ?? ''}\n${text.slice(0, READ_CHARACTERS)}`));
  const held = new Map<string, number>();
  for (const text of texts) for (const word of found(text)) held.set(word, (held.get(word) ?? 0) + 1 / texts.size);
  const titles = new Set(documents.map(({ title }) => title ?? ''));
  return { held, inTitles: new Set([...titles].flatMap((title) => [...found(title)])) };
}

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
function habitWeights(pairings: readonly QueryPairing[]): Map<string, number | null> {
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
      if (inPools < HABIT.leastInPools) return [word, null];
      return [word, inTitles < HABIT.leastInTitles ? HABIT.weight : 0];
    }),
  );
}

/** Whether a query holds a word, allowing for a slip or another ending. `all` are the words of every such query. */
function holding(all: string[]): (query: readonly string[], word: string) => boolean {
  const variantsOf = createVocabulary(new Set(all));
  const known = new Map<string, Variants>();
  return (query, word) => {
    const variants = known.get(word) ?? variantsOf(word);
    known.set(word, variants);
    return query.some((held) => variants.has(held));
  };
}

/** From 0, for two queries that ask for the same, to 1, for two that share nothing. */
export type QueryDistance = (asked: readonly string[], known: readonly string[]) => number;

/**
 * A weighted Jaccard distance for each question's queries, in which a word in place of another counts once. A word
 * weighs 1 if it belongs to this question alone, and less the more questions share it.
 */
export function queryDistances(pairings: readonly QueryPairing[]): QueryDistance[] {
  const holders = new Map<string, number>();
  for (const word of pairings.flatMap(({ words }) => [...words.held.keys()]))
    holders.set(word, (holders.get(word) ?? 0) + 1);
  const rarity = (word: string): number =>
    Math.log1p(pairings.length / (holders.get(word) ?? 1)) / Math.log1p(pairings.length);
  const habits = habitWeights(pairings);
  return pairings.map(({ asked, known, words }) => {
    const [askedHolds, knownHolds] = [holding(asked.flat()), holding(known.flat())];
    const weight = (word: string): number => rarity(word) ** EMPHASIS * (words.held.has(word) ? 1 : UNSEEN_WEIGHT);
    return (a, b) => {
      const kept = sum(a.filter((word) => knownHolds(b, word)).map(weight));
      if (kept === 0) return Number(a.length + b.length > 0);
      const [added, dropped] = [a.filter((word) => !knownHolds(b, word)), b.filter((word) => !askedHolds(a, word))];
      const total = (differing: string[], inPlaceOf: string[]): number => {
        // One habit that the documents lack is padding or a synonym. Several are a topic, the more so in place of another.
        const lacked = differing.filter((word) => habits.get(word) === null).length;
        const ofLacked = lacked < 2 ? 0 : inPlaceOf.length > 0 ? OTHER_TOPIC_WEIGHT : HABIT.weight;
        return sum(differing.map((word) => (habits.has(word) ? (habits.get(word) ?? ofLacked) : weight(word))));
      };
      // A habit that brought in the documents was their topic, and a query that only drops it no longer asks for them.
      const losesTopic = added.length === 0 && dropped.some((word) => typeof habits.get(word) === 'number');
      const changed = Math.max(total(added, dropped), total(dropped, added), losesTopic ? OTHER_TOPIC_WEIGHT : 0);
      return changed / (kept + changed);
    };
  });
}
