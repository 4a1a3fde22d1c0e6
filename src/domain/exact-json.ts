import { randomUUID } from 'node:crypto';
import { tryParseJson } from './json.ts';

export const STRING_OR_NUMBER: RegExp = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** Those inside strings too, which is quicker than telling them apart. */
const LONG_NUMBER = /-?\d[\d.eE+-]{4,}/g;
const MAY_ROUND = /[\d.]{16}|\d[eE][+-]?\d{3}/;
/** Node 20 has no `JSON.rawJSON`, so such a number passes through JSON as text that no document can hold. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** A number with more digits than a double holds. `stringifyExact` writes it as it came. */
export class ExactNumber {
  readonly #digits: string;

  constructor(digits: string) {
    this.#digits = digits;
  }

  valueOf(): number {
    return Number(this.#digits);
  }

  toString(): string {
    return this.#digits;
  }

  toJSON(): string {
    return MARK + this.#digits;
  }
}

/** The number that JSON or YAML spells so. */
export function exactNumber(digits: string): number | ExactNumber {
  return MAY_ROUND.test(digits) && String(Number(digits)) !== digits ? new ExactNumber(digits) : Number(digits);
}

/** Valid JSON text with an `ExactNumber` for each number that `JSON.parse` would round; undefined where there is none. */
export function parseExact(text: string): unknown {
  if ((text.match(LONG_NUMBER) ?? []).every((digits) => typeof exactNumber(digits) === 'number')) return undefined;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') || typeof exactNumber(token) === 'number' ? token : `"${MARK}${token}"`,
  );
  if (marked.length === text.length) return undefined;
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value,
  );
}

export function stringifyExact(value: unknown): string {
  return (JSON.stringify(value) ?? 'null').replace(MARKED, '$1');
}

/** The parsed value with every digit kept, or undefined where the text is not JSON. */
export function tryParseExact(text: string): unknown {
  const value = tryParseJson(text);
  return value === undefined ? undefined : (parseExact(text) ?? value);
}
