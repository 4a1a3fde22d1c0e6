/** Scripts written without spaces, or with particles joined to the word. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, 'u');
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[a-z0-9]+/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
/** Accents, and the vowel points of Hebrew and Arabic: writers leave them out at will. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1-\u05c7]|[\u064b-\u065f]/g;
/** "U.S." and "US" are one term. */
const INITIALS = /\b(?:[a-z]\.){2,}/g;

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, at) => characters[at] + next);
}

function splitUnspaced(word: string): string[] {
  return word.split(UNSPACED_RUN).flatMap((part, at) => (at % 2 === 1 ? pairsOf(part) : part || []));
}

/**
 * The words of a text in any script, without case or accents. Unspaced scripts give overlapping pairs of characters:
 * Intl.Segmenter's dictionaries change between Node versions, and a ranking must not.
 */
export function termsOf(text: string): string[] {
  const lower = text.toLowerCase().replace(INITIALS, (initials) => `${initials.replaceAll('.', '')} `);
  if (!BEYOND_ASCII.test(lower)) return lower.match(ASCII_WORD) ?? [];
  const folded = lower.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC').toLowerCase();
  const words = folded.match(WORD) ?? [];
  return words.some((word) => UNSPACED_RUN.test(word)) ? words.flatMap(splitUnspaced) : words;
}
