// The constants in this folder were fitted on the tuning half of bench/ranking.mjs; docs/evidence.md reports the other.
import type { Document } from '../../domain/provider.ts';
import { sum } from '../../scoring/moments.ts';
import { type Affinity, affinities, askedBy, type QueryTerm, type RecordedSearch, rankWeight } from './affinity.ts';
import { queryTermsOf } from './terms.ts';
import { createTextIndex } from './text-index.ts';
import { createVocabulary } from './vocabulary.ts';

/** One question's documents, and the recorded searches that returned them, as indexes into `documents`. */
export interface Pool {
  documents: Document[];
  searches: { query: string; results: number[] }[];
}

/** Each method returns every index into the pool's documents, best first. */
export interface Ranker {
  rank(query: string): number[];
  /** The order for no query at all: every recorded search's first result, then their second, and so on. */
  fixed(): number[];
}

/** The text's weight against the recorded order: a tie-break for a familiar query, decisive for an unfamiliar one. */
const TEXT_WEIGHT = { familiar: 0.02, unfamiliar: 2, steepness: 6 };
/** How much of a recorded order still applies to a query that shares no word with the one that produced it. */
const LEAST_ORDER = 0.1;
/** Up to `places` of the first `among` results go to documents that match words which no recorded query held. */
const AIMED = { places: 2, among: 3, leastMatch: 0.3, wholeQuery: 0.7 };

const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

function bestFirst(indexes: number[], scores: number[]): number[] {
  return indexes.toSorted((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
}

/** The start of `bestFirst`, without sorting the rest. */
function bestFew(indexes: number[], scores: number[], count: number): number[] {
  let best = bestFirst(indexes.slice(0, count), scores);
  for (const index of indexes.slice(count)) {
    if ((scores[index] ?? 0) > (scores[best[count - 1] ?? 0] ?? 0))
      best = bestFirst([...best, index], scores).slice(0, count);
  }
  return best;
}

function textScores(size: number, terms: QueryTerm[], weightOf: (term: QueryTerm) => number): number[] {
  const scores = Array<number>(size).fill(0);
  for (const term of terms) {
    const weight = weightOf(term);
    const { holders, strengths } = term.matches;
    for (const index of holders) scores[index] = (scores[index] ?? 0) + weight * (strengths[index] ?? 0);
  }
  return scores;
}

/** Each recorded search votes for its results, as strongly as it matches the new query. */
function fuse(text: number[], related: Affinity[]): number[] {
  const unfamiliarity = 1 - largest(related.map(({ resemblance }) => resemblance));
  const textWeight = TEXT_WEIGHT.familiar + TEXT_WEIGHT.unfamiliar * unfamiliarity ** TEXT_WEIGHT.steepness;
  const scale = textWeight / (largest(text) || 1);
  const scores = text.map((score) => score * scale);
  for (const { search, resemblance, share } of related) {
    const order = LEAST_ORDER + (1 - LEAST_ORDER) * resemblance;
    search.results.forEach((index, rank) => {
      scores[index] = (scores[index] ?? 0) + share * rankWeight(rank * order);
    });
  }
  return scores;
}

/** Without this, a recorded query plus one distinctive word would get the recorded answer and not the document meant. */
function liftAimed(order: number[], terms: QueryTerm[], related: Affinity[], text: number[]): number[] {
  const newness = (term: QueryTerm): number =>
    Math.max(0, 1 - sum(related.map(({ search, share }) => share * askedBy(search, term))) / 0.9);
  const novel = textScores(order.length, terms, (term) => term.weight * newness(term));
  const aim = novel.map((score, index) => score + AIMED.wholeQuery * (text[index] ?? 0));
  const aimed = bestFew(order, aim, AIMED.places).filter((index) => (novel[index] ?? 0) > AIMED.leastMatch);
  const front = new Set([...new Set([...aimed, ...order.slice(0, AIMED.among)])].slice(0, AIMED.among));
  return [...order.filter((index) => front.has(index)), ...order.filter((index) => !front.has(index))];
}

function textRanker({ documents, searches }: Pool, fixed: number[]): (query: string) => number[] {
  const index = createTextIndex(documents);
  const recorded = searches
    .filter(({ results }) => results.length > 0)
    .map(({ query, results }): RecordedSearch => {
      const words = queryTermsOf(query);
      const weight = sum(words.map((word) => index.rarity(index.holders(word))));
      return { words: new Set(words), weight, results: [...new Set(results)] };
    });
  const variantsOf = createVocabulary(new Set([...index.words, ...recorded.flatMap(({ words }) => [...words])]));
  const lookUp = (word: string): QueryTerm => {
    const variants = variantsOf(word);
    const matches = index.matches(variants);
    return { variants, matches, weight: index.rarity(matches.holders.length) };
  };
  return (query) => {
    const terms = queryTermsOf(query)
      .map(lookUp)
      .filter(({ variants }) => variants.size > 0);
    if (terms.length === 0) return [...fixed];
    const related = affinities(recorded, terms);
    const text = textScores(documents.length, terms, ({ weight }) => weight);
    return liftAimed(bestFirst(fixed, fuse(text, related)), terms, related, text);
  };
}

/** Ranks one question's pool for queries that were never recorded. The text is indexed at the first `rank`. */
export function createRanker(pool: Pool): Ranker {
  const places = pool.searches.flatMap(({ results }) => results.map((index, rank) => ({ index, rank })));
  const byPlace = places.sort((a, b) => a.rank - b.rank).map(({ index }) => index);
  const fixed = [...new Set([...byPlace, ...pool.documents.keys()])];
  let rank: Ranker['rank'] | undefined;
  return {
    fixed: () => [...fixed],
    rank(query) {
      rank ??= textRanker(pool, fixed);
      return rank(query);
    },
  };
}
