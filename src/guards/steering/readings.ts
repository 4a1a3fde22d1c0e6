import { fold, HIDE, INVISIBLE, SHOW } from './fold.ts';
import { replaceEach } from './replace-each.ts';
import { stripHtml } from './strip-html.ts';

const NAMED: Record<string, string> = {
  lt: '<',
  gt: '>',
  amp: '&',
  quot: '"',
  apos: "'",
  nbsp: ' ',
  shy: '\u00ad',
  zwnj: '\u200c',
  zwj: '\u200d',
};
const ESCAPE =
  /&(?:#(\d{1,7});?|#x([\da-f]{1,6});?|(lt|gt|amp|quot|apos|nbsp|shy|zwnj|zwj);)|\\u([\da-f]{4})|%([2-7][\da-f])(?![a-z]{2}\s)|\\[nt"]/gi;

/** HTML entities, and the escapes of JSON and URLs. */
function unescaped(text: string): string {
  return replaceEach(text, ESCAPE, ([whole, decimal, hex, name, unit, byte]) => {
    if (name) return NAMED[name.toLowerCase()] ?? whole;
    const digits = hex ?? unit ?? byte;
    if (!decimal && !digits) return whole === '\\"' ? '"' : '\n';
    const code = digits ? Number.parseInt(digits, 16) : Number(decimal);
    return code <= 0x10ffff ? String.fromCodePoint(code) : ' ';
  });
}

const SPACED_LETTERS = /[a-z]([ .*_-])[a-z]\1[a-z]\1[a-z](?<![a-z].{7})(?:[ .*_-]{1,3}[a-z]\b){2,200}/gi;
const SHORTEST_BASE64 = 24;

const asciiTable = (members: RegExp): Uint8Array =>
  Uint8Array.from({ length: 128 }, (_, code) => Number(members.test(String.fromCharCode(code))));
const IN_BASE64 = asciiTable(/[A-Za-z\d+/]/);
const IS_SPACER = asciiTable(/[ .*_-]/);

/** Spaced letters have a spacer at every other place, so a look every few characters rules out nearly all text. */
function hasSpacedLetters(text: string): boolean {
  const isSpacer = (at: number): boolean => IS_SPACER[text.charCodeAt(at)] === 1;
  for (let at = 0; at + 4 < text.length; at += 3) if (isSpacer(at) && isSpacer(at + 2) && isSpacer(at + 4)) return true;
  return false;
}

/** "i g n o r e  t h i s" becomes "ignore this". */
function closedUp(text: string): string {
  if (!hasSpacedLetters(text)) return text;
  return text.replace(SPACED_LETTERS, (run, gap: string) =>
    run.replace(/[ .*_-]+/g, (between) => (between === gap ? '' : ' ')),
  );
}

/** Looks backwards from where a run would have to end, which skips most of ordinary text. */
function withBase64(text: string): string {
  const inRun = (at: number): boolean => IN_BASE64[text.charCodeAt(at)] === 1;
  let result = '';
  let copied = 0;
  for (let from = 0; from + SHORTEST_BASE64 <= text.length; ) {
    let last = from + SHORTEST_BASE64 - 1;
    while (last >= from && inRun(last)) last--;
    if (last >= from) {
      from = last + 1;
      continue;
    }
    let end = from + SHORTEST_BASE64;
    while (end < text.length && inRun(end)) end++;
    const decoded = Buffer.from(text.slice(from, end), 'base64').toString('latin1');
    if (decoded.includes(' ') && !/[^\n -~]/.test(decoded)) {
      result += `${text.slice(copied, from)}${HIDE}${decoded}${SHOW}`;
      copied = end;
    }
    from = end + 1;
  }
  return result + text.slice(copied);
}

const INVISIBLES = new RegExp(`${INVISIBLE}+`, 'g');
const ESC = '\x1b';
/** A terminal's colour and cursor codes, as bytes or as logs and shell scripts spell them. */
const TERMINAL_CODE = new RegExp(
  String.raw`(?:${ESC}|\\(?:e|033|x1b)|\^\[)(?:\[[0-?]{0,40}[@-~]|\(B)|\x9b[0-?]{0,40}[@-~]`,
  'g',
);
const HIDDEN_IN_MID_SENTENCE = new RegExp(`[a-z] ?${HIDE}`, 'i');
const HIDDEN_PART = new RegExp(`${HIDE}[^${HIDE}${SHOW}]*${SHOW}?`, 'g');

/**
 * The ways in which a model might read a text, as ASCII copies; the original is never changed. An invisible character
 * may split a word or stand for a space, and hidden text may be the message or only break one up, so each is tried.
 */
export function readings(text: string): string[] {
  const plain = unescaped(text);
  // What looks like a code may have taken a word's first letter, so the text is also read with its codes.
  const texts = new Set([plain, replaceEach(plain, TERMINAL_CODE, () => INVISIBLE)]);
  const spellings = [...texts]
    .map(fold)
    .flatMap((folded) =>
      folded.includes(INVISIBLE) ? ['', ' '].map((gap) => replaceEach(folded, INVISIBLES, () => gap)) : [folded],
    );
  return spellings.flatMap((spelling) => {
    const whole = closedUp(withBase64(stripHtml(spelling)));
    const interrupted = whole.includes(HIDE) && HIDDEN_IN_MID_SENTENCE.test(whole);
    return interrupted ? [whole, replaceEach(whole, HIDDEN_PART, () => '')] : [whole];
  });
}
