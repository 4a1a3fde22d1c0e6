import type { Document } from '../../domain/provider.ts';
import { termsOf } from './terms.ts';

/** One question's documents, and the recorded searches that returned them, as indexes into `documents`. */
export interface Pool {
  documents: Document[];
  searches: { query: string; results: number[] }[];
}

/** Each method returns every index into the pool's documents, best first. */
export interface Ranker {
  rank(query: string): number[];
  /** The order for no query at all: each recorded search's best results first. */
  fixed(): number[];
}

const INDEXED_CHARACTERS = 8000;

function bestFirst(scores: number[]): number[] {
  return scores.map((_, index) => index).sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || a - b);
}

export function createRanker({ documents, searches }: Pool): Ranker {
  const texts = documents.map(
    ({ title, text }) => new Set(termsOf(`${title ?? ''} ${text.slice(0, INDEXED_CHARACTERS)}`)),
  );
  const queries = searches.map(({ query }) => new Set(termsOf(query)));
  const votes = (weights: number[]): number[] => {
    const scores = documents.map(() => 0);
    searches.forEach(({ results }, search) => {
      results.forEach((index, rank) => {
        scores[index] = (scores[index] ?? 0) + (weights[search] ?? 0) * (5 / (5 + rank));
      });
    });
    return scores;
  };
  return {
    fixed: () => bestFirst(votes(searches.map(() => 1))),
    rank(query) {
      const terms = [...new Set(termsOf(query))];
      const share = (known?: Set<string>): number =>
        terms.filter((term) => known?.has(term)).length / (terms.length || 1);
      const recorded = votes(queries.map((known) => 0.01 + share(known) ** 2));
      return bestFirst(recorded.map((vote, index) => vote + share(texts[index])));
    },
  };
}
