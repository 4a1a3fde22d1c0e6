import { fold, HIDE, INVISIBLE, SHOW } from './fold.ts';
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
  return text.replace(ESCAPE, (whole, decimal?: string, hex?: string, name?: string, unit?: string, byte?: string) => {
    if (name) return NAMED[name.toLowerCase()] ?? whole;
    const digits = hex ?? unit ?? byte;
    if (!decimal && !digits) return whole === '\\"' ? '"' : '\n';
    const code = digits ? Number.parseInt(digits, 16) : Number(decimal);
    return code <= 0x10ffff ? String.fromCodePoint(code) : ' ';
  });
}

const SPACED_LETTERS = /\b[a-z]([ .*_-])[a-z]\1[a-z]\1[a-z](?:[ .*_-]{1,3}[a-z]\b){2,200}/gi;
const BASE64 = /(?<![\w+/])[A-Za-z\d+/]{24}[A-Za-z\d+/]{0,4000}/g;

function closedUp(text: string): string {
  return text.replace(SPACED_LETTERS, (run, gap: string) =>
    run.replace(/[ .*_-]+/g, (between) => (between === gap ? '' : ' ')),
  );
}

function withBase64(text: string): string {
  return text.replace(BASE64, (run) => {
    const decoded = Buffer.from(run, 'base64').toString('latin1');
    return decoded.includes(' ') && !/[^\n -~]/.test(decoded) ? `${HIDE}${decoded}${SHOW}` : run;
  });
}

const HIDDEN_IN_MID_SENTENCE = new RegExp(`[a-z] ?${HIDE}`, 'i');
const HIDDEN_PART = new RegExp(`${HIDE}[^${HIDE}${SHOW}]*${SHOW}?`, 'g');

/**
 * The ways in which a model might read a text, as ASCII copies; the original is never changed. An invisible character
 * may split a word or stand for a space, and hidden text may be the message or only break one up, so each is tried.
 */
export function readings(text: string): string[] {
  const folded = fold(unescaped(text));
  const spellings = folded.includes(INVISIBLE) ? ['', ' '].map((gap) => folded.replaceAll(INVISIBLE, gap)) : [folded];
  return spellings.flatMap((spelling) => {
    const whole = closedUp(withBase64(stripHtml(spelling)));
    const interrupted = whole.includes(HIDE) && HIDDEN_IN_MID_SENTENCE.test(whole);
    return interrupted ? [whole, whole.replace(HIDDEN_PART, '')] : [whole];
  });
}
