const INFLECTION = 0.7;
const MISSPELLING = 0.9;
const SHORTEST = 4;
const DIGIT = /\d/;

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

/** One letter added, lost or changed, or two neighbours swapped, at the first place where the words differ. */
function oneTypoApart(a: string, b: string, at: number): boolean {
  if (a.length !== b.length) {
    const [short, long] = a.length < b.length ? [a, b] : [b, a];
    return long.length - short.length === 1 && long.endsWith(short.slice(at));
  }
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at];
  return a.endsWith(b.slice(at + (swapped ? 2 : 1)));
}

/** A stemmer would know one language; a long common start serves every language that inflects at the end. */
function sameStem(a: string, b: string, prefix: number): boolean {
  return prefix >= SHORTEST && Math.min(a.length, b.length) - prefix <= 2 && Math.max(a.length, b.length) - prefix <= 4;
}

/** The pool's words that may match a query's word, each with how surely, from 0 to 1. */
export type Variants = Map<string, number>;

/** Indexes a pool's words, so that a query's word finds its inflections and what it is a misspelling of. */
export function createVocabulary(words: Set<string>): (term: string) => Variants {
  // A typo leaves one end of a word intact, so only words that share an end need comparing.
  const byEnd = new Map<string, string[]>();
  const endsOf = (word: string): string[] => [`${word.slice(0, 2)}-`, `-${word.slice(-2)}`];
  for (const word of words) {
    if (word.length < SHORTEST - 1 || DIGIT.test(word)) continue;
    for (const end of endsOf(word)) {
      const sharing = byEnd.get(end);
      if (sharing) sharing.push(word);
      else byEnd.set(end, [word]);
    }
  }
  return (term) => {
    const known = words.has(term);
    const variants: Variants = new Map(known ? [[term, 1]] : []);
    if (term.length < SHORTEST || DIGIT.test(term)) return variants;
    for (const end of endsOf(term)) {
      for (const word of byEnd.get(end) ?? []) {
        if (word === term) continue;
        const prefix = sharedPrefix(term, word);
        if (!known && oneTypoApart(term, word, prefix)) variants.set(word, MISSPELLING);
        else if (sameStem(term, word, prefix)) variants.set(word, INFLECTION);
      }
    }
    return variants;
  };
}
