import { termsOf } from '../../evidence/ranking/terms.ts';

/** A text's distinct words, by their numbers in a vocabulary, and how often each occurs. */
export interface Bag {
  words: Int32Array;
  counts: Int32Array;
}

export interface Overlap {
  /** The cosine of the two TF-IDF vectors. */
  tfidf: number;
  /** Shared words over all words: "a b c" and "b c d" give 0.5. */
  jaccard: number;
}

/** Numbers the words of the texts that it reads, so that comparing two of them touches no strings. */
export class Vocabulary {
  readonly #numbers = new Map<string, number>();
  /** Words read and compared so far: a measure of effort that does not depend on the machine. */
  work = 0;

  bagOf(text: string): Bag {
    const all = Int32Array.from(
      termsOf(text).map((term) => this.#numbers.get(term) ?? this.#numbers.set(term, this.#numbers.size).size - 1),
    ).sort();
    const counts = new Int32Array(all.length);
    let distinct = 0;
    for (const word of all) {
      if (distinct === 0 || all[distinct - 1] !== word) all[distinct++] = word;
      (counts[distinct - 1] as number)++;
    }
    // Reading a word costs about ten times what comparing it does.
    this.work += 10 * all.length;
    return { words: all.slice(0, distinct), counts: counts.slice(0, distinct) };
  }

  /**
   * The overlap of `text` with each document. The corpus is the text and those documents, and a word in d of its n
   * texts weighs ln((1 + n) / (1 + d)) + 1, as in scikit-learn.
   */
  overlaps(text: Bag, documents: Bag[]): Overlap[] {
    const [holders, own] = [new Int32Array(this.#numbers.size), new Int32Array(this.#numbers.size)];
    for (const { words } of [text, ...documents]) for (const word of words) (holders[word] as number)++;
    for (const [at, word] of text.words.entries()) own[word] = text.counts[at] as number;
    const texts = documents.length + 1;
    const squaredWeights = Array.from({ length: texts + 1 }, (_, d) => (Math.log((1 + texts) / (1 + d)) + 1) ** 2);

    const measure = ({ words, counts }: Bag): { dot: number; norm: number; shared: number } => {
      let [dot, norm, shared] = [0, 0, 0];
      for (let at = 0; at < words.length; at++) {
        const word = words[at] as number;
        const weighted = (counts[at] as number) * (squaredWeights[holders[word] as number] as number);
        norm += weighted * (counts[at] as number);
        dot += weighted * (own[word] as number);
        if (own[word]) shared++;
      }
      this.work += words.length;
      return { dot, norm, shared };
    };

    const ownNorm = measure(text).norm;
    return documents.map((document) => {
      const { dot, norm, shared } = measure(document);
      if (shared === 0) return { tfidf: 0, jaccard: 0 };
      const either = text.words.length + document.words.length - shared;
      return { tfidf: Math.min(1, dot / Math.sqrt(ownNorm * norm)), jaccard: shared / either };
    });
  }
}
