import { termsOf } from '../../evidence/ranking/terms.ts';
import { sum } from '../../scoring/moments.ts';

/** How often each word occurs in a text. */
export type Bag = Map<string, number>;

export function bagOf(text: string): Bag {
  const bag: Bag = new Map();
  for (const term of termsOf(text)) bag.set(term, (bag.get(term) ?? 0) + 1);
  return bag;
}

/** Shared words over all words. "a b c" and "b c d" give 0.5. */
export function jaccard(a: Bag, b: Bag): number {
  let shared = 0;
  for (const term of a.keys()) if (b.has(term)) shared++;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

/**
 * The TF-IDF cosine of `text` with each document. The corpus is the text and those documents, and a word in d of its
 * n texts weighs ln((1 + n) / (1 + d)) + 1, as in scikit-learn.
 */
export function tfidfCosines(text: Bag, documents: Bag[]): number[] {
  const holders: Bag = new Map();
  for (const bag of [text, ...documents])
    for (const term of bag.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const weights = Array.from(
    { length: documents.length + 2 },
    (_, d) => Math.log((documents.length + 2) / (1 + d)) + 1,
  );
  const dot = (a: Bag, b: Bag): number =>
    sum(Array.from(a, ([term, count]) => count * (b.get(term) ?? 0) * (weights[holders.get(term) ?? 0] ?? 0) ** 2));
  const own = dot(text, text);
  return documents.map((document) => {
    const shared = dot(text, document);
    return shared === 0 ? 0 : Math.min(1, shared / Math.sqrt(own * dot(document, document)));
  });
}
