import { sum } from '../../scoring/moments.ts';
import type { Matches } from './text-index.ts';
import type { Variants } from './vocabulary.ts';

/** One word of a new query, looked up in the pool. */
export interface QueryTerm {
  variants: Variants;
  matches: Matches;
  weight: number;
}

export interface RecordedSearch {
  words: Set<string>;
  /** The sum of its words' weights. */
  weight: number;
  results: number[];
}

export interface Affinity {
  search: RecordedSearch;
  /** How far the two queries share their words, from 0 to 1. */
  resemblance: number;
  /** How likely it is that the new query means this search. The shares of a pool's searches sum to 1. */
  share: number;
}

const RESEMBLANCE_WEIGHT = 16;
const RESULTS_WEIGHT = 8;
/** Raised to this power, a word in a title counts and a passing mention hardly does. */
const EMPHASIS = 4;
const UNSEEN = 0.013;
const RANK_SCALE = 50;

/** From 1 for a search's first result, falling slowly: having been returned says more than the exact place. */
export function rankWeight(rank: number): number {
  return RANK_SCALE / (RANK_SCALE + rank);
}

/** How surely the recorded query holds this term, from 0 to 1. */
export function askedBy({ words }: RecordedSearch, { variants }: QueryTerm): number {
  let surest = 0;
  for (const [word, sureness] of variants) if (sureness > surest && words.has(word)) surest = sureness;
  return surest;
}

/** The log-likelihood of the query under a search's results. It links a paraphrase to a search that shares no word. */
function resultsFit({ results }: RecordedSearch, terms: QueryTerm[]): number {
  let [total, fit] = [1, 0];
  for (let rank = 0; rank < results.length; rank++) total += rankWeight(rank);
  for (const { matches, weight } of terms) {
    let present = 0;
    for (let rank = 0; rank < results.length; rank++) {
      const match = matches.strengths[results[rank] ?? 0];
      if (match) present += rankWeight(rank) * match ** EMPHASIS;
    }
    fit += weight * Math.log(UNSEEN + present / total);
  }
  return fit;
}

/** Which recorded searches a new query resembles, judged by their words and by what they returned. */
export function affinities(searches: RecordedSearch[], terms: QueryTerm[]): Affinity[] {
  const queryWeight = sum(terms.map(({ weight }) => weight)) || 1;
  const judged = searches.map((search) => {
    const shared = sum(terms.map((term) => term.weight * askedBy(search, term)));
    const resemblance = Math.min(1, shared / Math.sqrt(queryWeight * (search.weight || 1)));
    const odds = Math.exp(
      RESEMBLANCE_WEIGHT * resemblance + (RESULTS_WEIGHT * resultsFit(search, terms)) / queryWeight,
    );
    return { search, resemblance, odds };
  });
  const total = sum(judged.map(({ odds }) => odds));
  return judged.map(({ search, resemblance, odds }) => ({ search, resemblance, share: odds / total }));
}
