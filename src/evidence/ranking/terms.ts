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
/** Some providers highlight a snippet with HTML. */
const MARKUP = /<\/?[a-z][^<>]{0,200}>|&#?\w{1,8};/g;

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
  const lower = text
    .toLowerCase()
    .replace(MARKUP, ' ')
    .replace(INITIALS, (initials) => `${initials.replaceAll('.', '')} `);
  if (!BEYOND_ASCII.test(lower)) return lower.match(ASCII_WORD) ?? [];
  const folded = lower.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC').toLowerCase();
  const words = folded.match(WORD) ?? [];
  return words.some((word) => UNSPACED_RUN.test(word)) ? words.flatMap(splitUnspaced) : words;
}

/** Filters, which are applied apart from the ranking, and words that the query excludes. */
const OPERATORS = /(?<!\S)(?:-?(?:site|after|before|filetype):\S+|-\p{L}\S*|OR|AND)(?!\S)/gu;
/** Among a few short snippets even "of" can be rare, and would pass for a distinctive word. */
const FUNCTION_WORDS = new Set(
  'a about an and any are as at be by did do does for from has have how in is of on or that the to was what when which will with'.split(
    ' ',
  ),
);
const MOST_QUERY_CHARACTERS = 2000;
const MOST_QUERY_TERMS = 64;

/** A query's distinct words, without its operators. */
export function plainTermsOf(query: string): string[] {
  return [...new Set(termsOf(query.slice(0, MOST_QUERY_CHARACTERS).replace(OPERATORS, ' ')))];
}

/** The distinct words that a query asks for. */
export function queryTermsOf(query: string): string[] {
  return plainTermsOf(query)
    .filter((term) => !FUNCTION_WORDS.has(term))
    .slice(0, MOST_QUERY_TERMS);
}
