// Exact match and F1 as SQuAD 1.1 defines them (Rajpurkar et al., 2016).

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ARTICLES = /(?<![\p{L}\p{N}])(a|an|the)(?![\p{L}\p{N}])/gu;

/** In lower case, without ASCII punctuation or English articles. An accent is the same however it was encoded. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize().toLowerCase().replace(ASCII_PUNCTUATION, '').replace(ARTICLES, ' ');
  return plain.split(/\p{White_Space}+/u).filter(Boolean);
}

export function exactMatch(answer: readonly string[], reference: readonly string[]): number {
  return Number(answer.join(' ') === reference.join(' '));
}

/** Twice the shared words, counted with repeats, over the sum of both lengths. */
export function f1(answer: readonly string[], reference: readonly string[]): number {
  const unmatched = new Map<string, number>();
  for (const word of reference) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of answer) {
    const left = unmatched.get(word) ?? 0;
    if (left > 0) shared++;
    unmatched.set(word, left - 1);
  }
  return shared === 0 ? 0 : (2 * shared) / (answer.length + reference.length);
}
