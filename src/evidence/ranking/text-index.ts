import type { Document } from '../../domain/provider.ts';
import { sum } from '../../scoring/moments.ts';
import { invert } from './postings.ts';
import { termsOf } from './terms.ts';
import type { Variants } from './vocabulary.ts';

const SATURATION = 1.6;
const LENGTH_EFFECT = 0.5;
const TITLE_WEIGHT = 6;
/** In a pool on one topic its words are in most documents, where plain BM25 would give them no weight. */
const LEAST_RARITY = 0.1;
/** Characters indexed for one pool, shared among its documents, so that huge pages cost no more than long ones. */
const POOL_CHARACTERS = 500_000;
const LEAST_CHARACTERS = 4000;

/** How well one word of a query matches the pool's documents. */
export interface Matches {
  /** The indexes of the documents that hold it. */
  holders: number[];
  /** For every document, from 0 to 1. */
  strengths: Float64Array;
}

export interface TextIndex {
  words: string[];
  matches(variants: Variants): Matches;
  /** The weight of a word that this many documents hold: about 1 for a single holder, whatever the pool's size. */
  rarity(holders: number): number;
  holders(word: string): number;
}

/** How much of each document is indexed, in a pool of this many. */
export function charactersEach(documents: number): number {
  return Math.max(LEAST_CHARACTERS, Math.floor(POOL_CHARACTERS / documents));
}

/** BM25's two halves over one pool: term frequency, saturated and set against length, and inverse document frequency. */
export function createTextIndex(documents: Document[]): TextIndex {
  const share = charactersEach(documents.length);
  const lengths: number[] = [];
  const postings = invert(documents.length, (index) => {
    const { url, title, text, page } = documents[index] as Document;
    const shown = text.slice(0, share);
    const rest = page === text ? '' : (page?.slice(0, share - shown.length) ?? '');
    const [titled, body] = [termsOf(title?.slice(0, 500) ?? ''), termsOf(`${url.slice(0, 500)} ${shown} ${rest}`)];
    const counts = new Map<string, number>();
    for (const term of titled) counts.set(term, (counts.get(term) ?? 0) + TITLE_WEIGHT);
    for (const term of body) counts.set(term, (counts.get(term) ?? 0) + 1);
    lengths.push(titled.length + body.length);
    return counts;
  });
  const usual = sum(lengths) / lengths.length || 1;
  return {
    words: postings.words,
    holders: (word) => postings.of(word).length / 2,
    rarity: (holders) =>
      LEAST_RARITY + Math.log((documents.length + 1) / (holders + 0.5)) / Math.log(documents.length + 1),
    matches(variants) {
      const found: Matches = { holders: [], strengths: new Float64Array(documents.length) };
      for (const [word, sureness] of variants) {
        const list = postings.of(word);
        for (let at = 0; at < list.length; at += 2) {
          const [index, count] = [list[at] ?? 0, list[at + 1] ?? 0];
          const match =
            (sureness * count) /
            (count + SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * (lengths[index] ?? 0)) / usual));
          const earlier = found.strengths[index] ?? 0;
          if (earlier === 0) found.holders.push(index);
          if (match > earlier) found.strengths[index] = match;
        }
      }
      return found;
    },
  };
}
