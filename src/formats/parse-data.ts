import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import type * as Yaml from 'yaml';
import { InputError, messageOf } from '../domain/errors.ts';
import { LIMITS } from '../domain/limits.ts';

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

function at(place: string, text: string, offset: number, firstLine = 1): string {
  let line = firstLine;
  let start = 0;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', start)) {
    line++;
    start = end + 1;
  }
  return `${place}, line ${line}, column ${offset - start + 1}`;
}

function tooDeep(place: string): InputError {
  return new InputError(`${place}: nested more than the limit of ${LIMITS.nesting} levels deep. Flatten it.`);
}

function endOfString(text: string, opening: number): number {
  for (let end = text.indexOf('"', opening + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text.charCodeAt(end - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}

/** Where each top-level object or list ends. Deep nesting is refused here, before a parser spends memory on it. */
export function* jsonValueEnds(text: string, place: string, firstLine = 1): Generator<number> {
  let depth = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) offset = endOfString(text, offset);
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++depth > LIMITS.nesting) throw tooDeep(at(place, text, offset, firstLine));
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
  let depth = 0;
  const open = (offset: number): void => {
    comma = undefined;
    if (++depth > LIMITS.nesting) throw tooDeep(at(place, text, offset, firstLine));
  };
  const close = (): void => {
    depth--;
    if (comma !== undefined) dropped.push([comma, 1]);
    comma = undefined;
  };
  const visitor: Jsonc.JSONVisitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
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
      const mend = jsonMend(text.slice(offset, offset + 20));
      throw new InputError(`${at(place, text, offset, firstLine)}: not valid JSON (${fault}). ${mend}`);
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

/** JSON, with comments and trailing commas allowed. `firstLine` is where the text starts, if it is part of a file. */
export function parseJson(text: string, place: string, firstLine = 1): unknown {
  if (text.trim() === '') throw new InputError(`${place}: it is empty. Check that it was saved.`);
  for (const _ of jsonValueEnds(text, place, firstLine));
  try {
    return JSON.parse(text);
  } catch {
    return parseLenient(text, place, firstLine);
  }
}

/** Values that aliases may expand to. Shared nodes cost nothing to load, but every later walk pays for each use. */
const MOST_YAML_VALUES = 10_000_000;

function checkExpansion(root: unknown, place: string): void {
  let values = 0;
  const walk = (value: unknown, depth: number): void => {
    if (++values > MOST_YAML_VALUES)
      throw new InputError(`${place}: its aliases expand too far. Write the values out.`);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
    if (depth > LIMITS.nesting) throw tooDeep(place);
    for (const inner of value instanceof Map ? value.values() : Object.values(value)) walk(inner, depth + 1);
  };
  walk(root, 1);
}

const YAML_MENDS: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Rename or remove one of them.',
  BLOCK_AS_IMPLICIT_KEY: 'Put quotes round a value that holds ": ", and check the indentation.',
};

export type YamlOptions = Yaml.ParseOptions & Yaml.DocumentOptions & Yaml.SchemaOptions;

/** The library's own parse, stopped as soon as it is too deep rather than once it has built the whole tree. */
function* shallowTokens(yaml: typeof Yaml, text: string, place: string): Generator<Yaml.CST.Token> {
  const parser = new yaml.Parser();
  for (const lexeme of new yaml.Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep(at(place, text, parser.offset));
  }
  yield* parser.end();
}

/** One YAML document as plain data. No tag runs code. */
export async function parseYaml(text: string, place: string, options: YamlOptions = {}): Promise<unknown> {
  const yaml = await import('yaml');
  try {
    const composer = new yaml.Composer({ merge: true, logLevel: 'error', ...options });
    const [document, second] = composer.compose(shallowTokens(yaml, text, place), true, text.length);
    if (!document) return null;
    if (second) throw new InputError(`${at(place, text, second.range[0])}: a second YAML document starts. Keep one.`);
    const [fault] = document.errors;
    if (fault) {
      const cause = fault.message.split(/[;:] /)[0];
      const mend = YAML_MENDS[fault.code] ?? 'Check the indentation and quotes there.';
      throw new InputError(`${at(place, text, fault.pos[0])}: not valid YAML (${cause}). ${mend}`);
    }
    const value: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
    checkExpansion(value, place);
    return value;
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    if (cause instanceof RangeError) throw tooDeep(place);
    const fault = /alias count/i.test(messageOf(cause))
      ? `its aliases are used more than the limit of ${LIMITS.yamlAliases} times. Write the values out.`
      : `not valid YAML (${messageOf(cause)}). Check its anchors and tags.`;
    throw new InputError(`${place}: ${fault}`, { cause });
  }
}
