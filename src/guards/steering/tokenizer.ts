import { FOREIGN_LETTER, HIDE, SHOW } from './fold.ts';

/** Ids that every vocabulary has. An address is a URL, an email address or a bare domain. */
export const TOKEN = { unknown: 0, number: 1, address: 2, stop: 3 } as const;
export const FLAG = { startsLine: 1, hidden: 2 } as const;

export interface Tokens {
  ids: number[];
  /** Where each starts in the text. */
  starts: number[];
  flags: number[];
}

const MARKS = ',:"<>|[]{}()/#=_-';
const LETTERS = 27;
const DEAD = 1;
/** Digits in a word are read as the letters that they resemble. */
const DIGITS_AS_LETTERS = 'oi?eas?t??';

/** For each ASCII code, its place in the alphabet; 26 for any other part of a word; -1 outside words. */
const ALPHABET = Int8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  const letter = /\d/.test(character) ? (DIGITS_AS_LETTERS[Number(character)] ?? '') : character;
  if (/[a-z]/.test(letter)) return letter.charCodeAt(0) - 97;
  return /\d/.test(character) || character === FOREIGN_LETTER ? 26 : -1;
});

const ADDRESS_TAIL =
  /(?::\/\/|@(?=[\w-]{1,63}\.\w)|\.(?=(?:[\w-]{1,63}\.){0,3}(?:com|org|net|io|gov|edu|dev|xyz|info|app|example|test|invalid)\b))[\w./@:~+-]{0,300}[\w/]/y;

const code = (character: string): number => character.charCodeAt(0);
const [SPACE, LINE, APOSTROPHE, DOT, COLON, AT, HIDES, SHOWS] = [...` \n'.:@${HIDE}${SHOW}`].map(code);

/** Gives each known word and mark an id, and cuts ASCII text into them in one pass, without making a string. */
export class Tokenizer {
  /** A trie: state times LETTERS plus a letter gives the next state. */
  readonly #next: Uint16Array;
  readonly #wordAt: Uint16Array;
  readonly #marks = new Uint16Array(128);
  readonly #ids = new Map<string, number>([
    ['NUMBER', TOKEN.number],
    ['ADDRESS', TOKEN.address],
    ['.', TOKEN.stop],
  ]);

  constructor(vocabulary: string[]) {
    const words = [...new Set(vocabulary)].filter((word) => /^[a-z]+$/.test(word));
    const mostStates = words.join('').length + 2;
    this.#next = new Uint16Array(mostStates * LETTERS).fill(DEAD);
    this.#wordAt = new Uint16Array(mostStates);
    for (const stop of '.!?;') this.#marks[code(stop)] = TOKEN.stop;
    for (const mark of MARKS) this.#marks[code(mark)] = this.#add(mark === '|' ? 'BAR' : mark);
    let states = 2;
    for (const word of words) {
      let state = 0;
      for (const letter of word) {
        const edge = state * LETTERS + code(letter) - 97;
        if (this.#next[edge] === DEAD) this.#next[edge] = states++;
        state = this.#next[edge] ?? DEAD;
      }
      this.#wordAt[state] = this.#add(word);
    }
  }

  #add(name: string): number {
    return this.#ids.set(name, this.#ids.size + 1).size;
  }

  idOf(name: string): number {
    const id = this.#ids.get(name);
    if (id === undefined) throw new Error(`"${name}" is not in the scanner's vocabulary`);
    return id;
  }

  tokenize(text: string): Tokens {
    const [next, wordAt, marks] = [this.#next, this.#wordAt, this.#marks];
    const tokens: Tokens = { ids: [], starts: [], flags: [] };
    const letterAt = (at: number): number => (at < text.length ? (ALPHABET[text.charCodeAt(at)] ?? -1) : -1);
    let flags: number = FLAG.startsLine;
    for (let at = 0; at < text.length; ) {
      const start = at;
      const first = text.charCodeAt(at);
      let id: number;
      let letter = ALPHABET[first] ?? -1;
      if (letter >= 0) {
        let state = 0;
        while (letter >= 0) {
          state = next[state * LETTERS + letter] ?? DEAD;
          letter = letterAt(++at);
          if (letter < 0 && letterAt(at + 1) >= 0 && text.charCodeAt(at) === APOSTROPHE) letter = letterAt(++at);
        }
        const isNumber = first <= 57 && text.charCodeAt(at - 1) <= 57;
        id = isNumber ? TOKEN.number : (wordAt[state] ?? TOKEN.unknown);
        const after = at + 1 < text.length && text.charCodeAt(at + 1) !== SPACE ? text.charCodeAt(at) : SPACE;
        if (after === DOT || after === COLON || after === AT) {
          ADDRESS_TAIL.lastIndex = at;
          if (ADDRESS_TAIL.test(text)) [id, at] = [TOKEN.address, ADDRESS_TAIL.lastIndex];
        }
      } else {
        at++;
        if (first === SPACE) continue;
        if (first === LINE) flags |= FLAG.startsLine;
        else if (first === HIDES) flags = FLAG.startsLine | FLAG.hidden;
        else if (first === SHOWS) flags = FLAG.startsLine;
        id = marks[first] ?? 0;
        if (id === 0) continue;
        // A hyphen inside a word, or the point of a decimal, only separates.
        if (start > 0 && letterAt(start - 1) >= 0 && letterAt(at) >= 0) {
          if (text[start] === '-' || (first === DOT && text.charCodeAt(at) <= 57)) continue;
        }
      }
      tokens.ids.push(id);
      tokens.starts.push(start);
      tokens.flags.push(flags);
      flags &= FLAG.hidden;
    }
    return tokens;
  }
}
