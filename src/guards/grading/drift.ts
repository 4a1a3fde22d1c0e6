import { ascending, sum } from '../../scoring/moments.ts';
import type { LabelledRow } from './candidates.ts';
import { quantile } from './grade-guard.ts';
import { halves } from './thresholds.ts';

export interface Drift {
  /** Jensen-Shannon divergence of word frequencies in bits: 0 for the same, 1 for no word in common. */
  divergence: number;
  /** The same between two halves of the labelled set: what sampling alone gives. Null for a single text. */
  withinLabelled: number | null;
  /** The share of the recorded words that the labelled set never uses. */
  unseenWords: number;
  /** In characters. */
  medianLength: { labelled: number; recorded: number };
}

type Counts = Map<string, number>;

/** No word is empty, so this key can gather every word that the labelled set lacks, and memory stays bounded. */
const UNSEEN = '';

function countWords(counts: Counts, text: string, known?: Counts): Counts {
  for (const found of text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}]+/gu) ?? []) {
    const word = !known || known.has(found) ? found : UNSEEN;
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

const wordsIn = (rows: LabelledRow[]): Counts => rows.reduce((counts, { text }) => countWords(counts, text), new Map());

function divergence(a: Counts, b: Counts): number | null {
  const [totalA, totalB] = [sum(a.values()), sum(b.values())];
  if (totalA === 0 || totalB === 0) return null;
  const term = (p: number, q: number): number => (p === 0 ? 0 : (p * Math.log2((2 * p) / (p + q))) / 2);
  return sum(
    [...new Set([...a.keys(), ...b.keys()])].map((word) => {
      const [p, q] = [(a.get(word) ?? 0) / totalA, (b.get(word) ?? 0) / totalB];
      return term(p, q) + term(q, p);
    }),
  );
}

/** Takes a recording's texts one at a time. The result is null where either side has no words. */
export function driftFrom(rows: LabelledRow[]): { add(text: string): void; result(): Drift | null } {
  const labelled = wordsIn(rows);
  const recorded: Counts = new Map();
  const lengths: number[] = [];
  return {
    add(text) {
      countWords(recorded, text, labelled);
      lengths.push(text.length);
    },
    result() {
      const between = divergence(labelled, recorded);
      if (between === null) return null;
      const [first, second] = halves(rows);
      return {
        divergence: between,
        withinLabelled: divergence(wordsIn(first), wordsIn(second)),
        unseenWords: (recorded.get(UNSEEN) ?? 0) / sum(recorded.values()),
        medianLength: {
          labelled: quantile(ascending(rows.map(({ text }) => text.length)), 0.5),
          recorded: quantile(ascending(lengths), 0.5),
        },
      };
    },
  };
}
