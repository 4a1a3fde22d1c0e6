import { FOREIGN_LETTER, HIDE, SHOW } from './fold.ts';

/** Ids that every vocabulary has. An address is a URL, an email address or a bare domain. */
export const TOKEN = { unknown: 0, number: 1, address: 2, stop: 3 } as const;
export const FLAG = { startsLine: 1, hidden: 2 } as const;

export interface Tokens {
  ids: Uint16Array;
  /** Where each starts in the text. */
  starts: Uint32Array;
  flags: Uint8Array;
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
const SPACE = code(' ');
const LINE = code('\n');
const APOSTROPHE = code("'");
const DOT = code('.');
const HYPHEN = code('-');
const COLON = code(':');
const AT = code('@');
const NINE = code('9');
const HIDES = code(HIDE);
const SHOWS = code(SHOW);

const letterAt = (bytes: Buffer, at: number): number => ALPHABET[bytes[at] ?? 0] ?? -1;

function roomFor(length: number): Tokens & { bytes: Buffer } {
  const size = length + 2;
  return {
    bytes: Buffer.alloc(size),
    ids: new Uint16Array(size),
    starts: new Uint32Array(size),
    flags: new Uint8Array(size),
  };
}

/** Gives each known word and mark an id, and cuts ASCII text into them in one pass, without making a string. */
export class Tokenizer {
  /** A trie: state times LETTERS plus a letter gives the next state. */
  readonly #next: Uint16Array;
  readonly #wordAt: Uint16Array;
  /** Reused for every text that fits. */
  readonly #room = roomFor(65_536);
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

  /** One more than the highest id. */
  get size(): number {
    return this.#ids.size + 1;
  }

  /** The result lasts until the next call. */
  tokenize(text: string): Tokens {
    const next = this.#next;
    const { bytes, ids, starts, flags } =
      text.length + 2 <= this.#room.bytes.length ? this.#room : roomFor(text.length);
    const length = bytes.write(text, 'latin1');
    bytes[length] = SPACE;
    bytes[length + 1] = SPACE;
    let count = 0;
    let flag: number = FLAG.startsLine;
    for (let at = 0; at < length; ) {
      const start = at;
      const first = bytes[at] ?? SPACE;
      let id: number;
      let letter = letterAt(bytes, at);
      if (letter >= 0) {
        let state = 0;
        do {
          state = next[state * LETTERS + letter] ?? DEAD;
          letter = letterAt(bytes, ++at);
          if (letter < 0 && bytes[at] === APOSTROPHE && letterAt(bytes, at + 1) >= 0) letter = letterAt(bytes, ++at);
        } while (letter >= 0);
        id = first <= NINE && (bytes[at - 1] ?? 0) <= NINE ? TOKEN.number : (this.#wordAt[state] ?? TOKEN.unknown);
        const after = bytes[at];
        if (after === SPACE) at++;
        else if ((after === DOT || after === COLON || after === AT) && bytes[at + 1] !== SPACE) {
          ADDRESS_TAIL.lastIndex = at;
          if (ADDRESS_TAIL.test(text)) {
            id = TOKEN.address;
            at = ADDRESS_TAIL.lastIndex;
          }
        }
      } else {
        at++;
        if (first === LINE) flag |= FLAG.startsLine;
        else if (first === HIDES) flag = FLAG.startsLine | FLAG.hidden;
        else if (first === SHOWS) flag = FLAG.startsLine;
        id = this.#marks[first] ?? 0;
        // A hyphen inside a word, or the point of a decimal, only separates.
        const separates = first === HYPHEN || (first === DOT && (bytes[at] ?? 0) <= NINE);
        if (id === 0 || (separates && start > 0 && letterAt(bytes, start - 1) >= 0 && letterAt(bytes, at) >= 0))
          continue;
      }
      ids[count] = id;
      starts[count] = start;
      flags[count++] = flag;
      flag &= FLAG.hidden;
    }
    return { ids: ids.subarray(0, count), starts: starts.subarray(0, count), flags: flags.subarray(0, count) };
  }
}
