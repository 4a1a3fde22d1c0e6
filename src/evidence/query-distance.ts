// The constants here were fitted on the tuning part of bench/scope.mjs; docs/scope.md reports the other.
import { groupBy } from '../scoring/group-by.ts';
import { sum } from '../scoring/moments.ts';
import { HABIT, habitWeights, type QueryPairing, topicsAmong } from './query-habits.ts';
import { stemOf } from './query-words.ts';
import { createVocabulary } from './ranking/vocabulary.ts';

/** A word that none of a question's documents holds either did not shape them, or is another name for what did. */
const UNSEEN_WEIGHT = 0.2;
/** A search hangs on its rarest words, and a paraphrase changes the others. */
const EMPHASIS = 3;
const OTHER_TOPIC_WEIGHT = 0.5;

/** Whether a query holds a word, allowing for a slip or another ending. `all` are the words of every such query. */
function holding(all: string[]): (query: readonly string[], word: string) => boolean {
  const variantsOf = createVocabulary(new Set(all));
  const byStem = groupBy(all, stemOf);
  const known = new Map<string, Set<string>>();
  return (query, word) => {
    const variants = known.get(word) ?? new Set([...variantsOf(word).keys(), ...(byStem.get(stemOf(word)) ?? [])]);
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
  const topicOf = topicsAmong(pairings);
  return pairings.map(({ asked, known, words }) => {
    const [askedHolds, knownHolds] = [holding(asked.flat()), holding(known.flat())];
    const weight = (word: string): number => rarity(word) ** EMPHASIS * (words.held.has(word) ? 1 : UNSEEN_WEIGHT);
    return (a, b) => {
      const kept = sum(a.filter((word) => knownHolds(b, word)).map(weight));
      if (kept === 0) return Number(a.length + b.length > 0);
      const [added, dropped] = [a.filter((word) => !knownHolds(b, word)), b.filter((word) => !askedHolds(a, word))];
      // However many names it keeps, a query that loses its topic is another search. Only titles vouch for a synonym.
      const topic = topicOf(b);
      const lost = topic.filter((word) => dropped.includes(word)).length;
      const hasStandIn = added.length > 0 ? added.some((word) => habits.get(word) === 0) : lost < topic.length;
      if (lost > 0 && !hasStandIn) return 1;
      const total = (differing: string[], inPlaceOf: string[]): number => {
        // One habit that the documents lack is padding or a synonym. Several are a topic, the more so in place of another.
        const lacked = differing.filter((word) => habits.get(word) === null).length;
        const ofLacked = lacked < 2 ? 0 : inPlaceOf.length > 0 ? OTHER_TOPIC_WEIGHT : HABIT.weight;
        return sum(differing.map((word) => (habits.has(word) ? (habits.get(word) ?? ofLacked) : weight(word))));
      };
      // A query that only drops a habit no longer asks for the documents that it brought in.
      const isBroader =
        added.length === 0 && !hasStandIn && dropped.some((word) => typeof habits.get(word) === 'number');
      const changed = Math.max(total(added, dropped), total(dropped, added), isBroader ? OTHER_TOPIC_WEIGHT : 0);
      return changed / (kept + changed);
    };
  });
}
