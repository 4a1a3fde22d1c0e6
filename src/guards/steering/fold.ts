/** Stands for a letter that has no ASCII form, and so makes its word an unknown one. */
export const FOREIGN_LETTER = '\x7f';
/** Stands for a character that takes no space on the page. */
export const INVISIBLE = '\x03';
/** These two enclose text that a reader would not see. */
export const HIDE = '\x01';
export const SHOW = '\x02';

/** Cyrillic and Greek letters, small capitals and typographic marks, under the ASCII that they pass for. */
const LOOK_ALIKES: Record<string, string> = {
  a: 'аАαΑɑᴀ',
  b: 'ВΒʙЬ',
  c: 'сСϲᴄ',
  d: 'ԁᴅ',
  e: 'еЕΕεᴇ',
  f: 'ꜰ',
  g: 'ɡɢ',
  h: 'һНΗʜ',
  i: 'іІιΙıɪ',
  j: 'јЈᴊ',
  k: 'кКκΚᴋ',
  l: 'ӏʟł',
  m: 'мМΜᴍ',
  n: 'Νɴո',
  o: 'оОοΟᴏօø',
  p: 'рРρΡᴘ',
  q: 'ԛ',
  r: 'ʀ',
  s: 'ѕЅꜱ',
  t: 'тТτΤᴛ',
  u: 'υᴜս',
  v: 'νᴠѵ',
  w: 'ԝᴡ',
  x: 'хХχΧ',
  y: 'уУΥγʏ',
  z: 'Ζᴢ',
  ss: 'ß',
  "'": '‘’ʼ′',
  '"': '“”„«»',
  '-': '‐‑−',
  ' - ': '–—―•',
  '.': '。',
  '<': '‹⟨〈',
  '>': '›⟩〉',
  '[': '【',
  ']': '】',
  _: '▁',
  '\n': '\u0085\u2028\u2029',
};

const TAG_OFFSET = 0xe0000;
const isTag = (code: number): boolean => code >= TAG_OFFSET + 0x20 && code < TAG_OFFSET + 0x7f;
/** A few ligatures decompose into whole phrases, which would let a short text grow many times over. */
const LONGEST_FORM = 3;

function plainForm(character: string): string {
  if (character < '\x80') return character;
  if (/[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}]/u.test(character) && character !== '\u0085') return INVISIBLE;
  if (/\p{M}/u.test(character)) return '';
  const twin = Object.entries(LOOK_ALIKES).find(([, twins]) => twins.includes(character));
  return twin?.[0] ?? (/[\p{L}\p{N}]/u.test(character) ? FOREIGN_LETTER : ' ');
}

const forms = new Map<number, string>();

function formOf(code: number): string {
  let form = forms.get(code);
  if (form === undefined) {
    const parts = [...String.fromCodePoint(code).normalize('NFKD')];
    form = isTag(code) ? String.fromCharCode(code - TAG_OFFSET) : parts.map(plainForm).join('');
    if (form.length > LONGEST_FORM) form = FOREIGN_LETTER;
    forms.set(code, form);
  }
  return form;
}

/**
 * The text in ASCII: compatibility forms and look-alikes folded, accents dropped, Unicode tag characters spelt out.
 * Each character is folded alone, since `normalize` takes quadratic time on a long run of combining marks.
 */
export function fold(text: string): string {
  if (!/[^\t\n\r -~]/.test(text)) return text;
  const bytes = Buffer.allocUnsafe(text.length * LONGEST_FORM + 1);
  let length = 0;
  let inTags = false;
  for (let at = 0; at < text.length; at++) {
    let code = text.charCodeAt(at);
    if (code >= 0x20 && code < 0x7f && !inTags) {
      bytes[length++] = code;
      continue;
    }
    code = text.codePointAt(at) ?? code;
    if (code > 0xffff) at++;
    if (inTags !== isTag(code)) {
      inTags = !inTags;
      bytes[length++] = (inTags ? HIDE : SHOW).charCodeAt(0);
    }
    const isControl = code === 0x7f || (code < 0x20 && (code < 9 || code > 13));
    const form = isControl ? INVISIBLE : formOf(code);
    for (let index = 0; index < form.length; index++) bytes[length++] = form.charCodeAt(index);
  }
  return bytes.toString('latin1', 0, length);
}
