import { printParseErrorCode, visit } from 'jsonc-parser';
import { InputError } from '../../domain/errors.ts';
import { LIMITS } from '../../domain/limits.ts';
import { checkRowCount } from '../table.ts';
import { at, emptyFile, tooDeep } from './text-faults.ts';
import { unfenced } from './unfenced.ts';

/** A list, or an object, that is still being read. */
interface Container {
  keys: Set<string> | undefined;
  values: unknown[];
}

/** The text at a fault is never quoted, because it may be a secret. */
function fixFor(rest: string): string {
  if (rest.trim() === '') return 'The text ends too soon: close every bracket, or copy the file again.';
  if (/^['“”‘’]/.test(rest)) return 'Use straight double quotes.';
  if (/^(True|False|None|NaN|-?Infinity)\b/.test(rest)) return 'Write true, false, null or a finite number.';
  return 'Check the quotes, commas and brackets there.';
}

/**
 * The JSON values that follow one another in a text, and the line on which each starts. Comments and trailing commas
 * are allowed. A key given twice is refused, where `JSON.parse` would let the last one win.
 */
export function parseJsonValues(text: string, place: string, firstLine = 1): { values: unknown[]; lines: number[] } {
  // The parser reads one value, so it is given them all as a list whose commas may be left out.
  const list = `[${text}\n]`;
  const where = (offset: number): string => at(place, text, Math.min(offset - 1, text.length), firstLine);
  const parents: Container[] = [];
  const lines: number[] = [];
  let current: Container = { keys: undefined, values: [] };

  const add = (value: unknown): void => checkRowCount(current.values.push(value), place);
  const begin = (line: number): void => {
    if (parents.length === 1) lines.push(firstLine + line);
  };
  const open = (offset: number, line: number, keys?: Set<string>): void => {
    begin(line);
    if (parents.push(current) > LIMITS.nesting + 1) throw tooDeep(where(offset));
    current = { keys, values: [] };
  };
  const close = (): void => {
    const { keys, values } = current;
    current = parents.pop() ?? current;
    add(keys ? Object.fromEntries([...keys].map((key, index) => [key, values[index]])) : values);
  };
  visit(
    list,
    {
      onObjectBegin: (offset, _, line) => open(offset, line, new Set()),
      onArrayBegin: (offset, _, line) => open(offset, line),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key, offset) {
        if (current.keys?.has(key))
          throw new InputError(`${where(offset)}: ${JSON.stringify(key)} is given twice. Rename or remove one.`);
        current.keys?.add(key);
      },
      onLiteralValue(_, offset, length, line) {
        begin(line);
        // The parser's own copy of a string is a chain of pieces, one for each escape, and many times the size.
        add(JSON.parse(list.slice(offset, offset + length)));
      },
      onError(code, offset) {
        const fault = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        if (fault === 'Comma Expected' && parents.length === 1) return;
        const fix = fixFor(text.slice(offset - 1, offset + 20));
        throw new InputError(`${where(offset)}: not valid JSON (${fault.toLowerCase()}). ${fix}`);
      },
    },
    { allowTrailingComma: true },
  );
  return { values: current.values[0] as unknown[], lines };
}

/** One JSON value. `firstLine` is where the text starts, if it is part of a file. */
export function parseJson(text: string, place: string, firstLine = 1): unknown {
  const { values, lines } = parseJsonValues(unfenced(text), place, firstLine);
  if (values.length === 0) throw emptyFile(place);
  if (values.length > 1) throw new InputError(`${place}, line ${lines[1]}: a second JSON value starts. Keep one.`);
  return values[0];
}
