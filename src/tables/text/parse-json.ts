import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { InputError } from '../../domain/errors.ts';
import { tryParseJson } from '../../domain/json.ts';
import { duplicateKey, endOfString } from '../../domain/json-scan.ts';
import { LIMITS } from '../../domain/limits.ts';
import { at, refuseEmpty, tooDeep } from './text-faults.ts';
import { unfenced } from './unfenced.ts';

const [QUOTE, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('",[]{}');

/** Where each top-level object or list ends. Deep nesting and endless lists are refused here, before a parser spends memory on it. */
export function* jsonValueEnds(text: string, place: string, firstLine = 1): Generator<number> {
  const commas: number[] = [];
  let depth = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) offset = endOfString(text, offset);
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++depth > LIMITS.nesting) throw tooDeep(at(place, text, offset, firstLine));
      commas[depth] = 0;
    } else if (code === COMMA && depth > 0) {
      commas[depth] = (commas[depth] ?? 0) + 1;
      if (commas[depth] === LIMITS.rows)
        throw new InputError(`${place}: a list has more than the limit of ${LIMITS.rows} rows. Split it.`);
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && depth > 0 && --depth === 0) yield offset + 1;
  }
}

function jsonMend(rest: string): string {
  if (rest.trim() === '') return 'The text ends too soon: close every bracket, or copy the file again.';
  if (/^['“”‘’]/.test(rest)) return 'Use straight double quotes.';
  if (/^(True|False|None|NaN|-?Infinity)\b/.test(rest)) return 'Write true, false, null or a finite number.';
  return 'Check the quotes, commas and brackets there.';
}

/** The slow path: it allows what editors allow, and finds the place of a fault without quoting what may be a secret. */
function parseLenient(text: string, place: string, firstLine: number): unknown {
  const jsonc: typeof Jsonc = createRequire(import.meta.url)('jsonc-parser');
  const dropped: [offset: number, length: number][] = [];
  let comma: number | undefined;
  const keys: Set<string>[] = [];
  const open = (offset: number): void => {
    comma = undefined;
    if (keys.push(new Set()) > LIMITS.nesting) throw tooDeep(at(place, text, offset, firstLine));
  };
  const close = (): void => {
    keys.pop();
    if (comma !== undefined) dropped.push([comma, 1]);
    comma = undefined;
  };
  const visitor: Jsonc.JSONVisitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty: (key, offset) => {
      if (keys.at(-1)?.has(key)) {
        throw new InputError(
          `${at(place, text, offset, firstLine)}: ${JSON.stringify(key)} is given twice. Rename or remove one.`,
        );
      }
      keys.at(-1)?.add(key);
    },
    onComment: (offset, length) => dropped.push([offset, length]),
    onSeparator: (character, offset) => {
      comma = character === ',' ? offset : undefined;
    },
    onLiteralValue: () => {
      comma = undefined;
    },
    onError: (code, offset) => {
      const fault = jsonc
        .printParseErrorCode(code)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      const fix = jsonMend(text.slice(offset, offset + 20));
      throw new InputError(`${at(place, text, offset, firstLine)}: not valid JSON (${fault}). ${fix}`);
    },
  };
  jsonc.visit(text, visitor, { allowTrailingComma: true });
  const kept: string[] = [];
  let from = 0;
  for (const [offset, length] of dropped.sort((a, b) => a[0] - b[0])) {
    kept.push(text.slice(from, offset));
    from = offset + length;
  }
  return JSON.parse(kept.join(' ') + text.slice(from));
}

/**
 * JSON, with comments and trailing commas allowed. A key given twice is refused, where JSON would let the last one win.
 * `firstLine` is where the text starts, if it is part of a file.
 */
export function parseJson(text: string, place: string, firstLine = 1): unknown {
  refuseEmpty(text, place);
  for (const _ of jsonValueEnds(text, place, firstLine));
  const value = tryParseJson(text);
  return value !== undefined && duplicateKey(text) === undefined
    ? value
    : parseLenient(unfenced(text), place, firstLine);
}
