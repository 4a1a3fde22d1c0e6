import type * as Yaml from 'yaml';
import { InputError, messageOf } from '../../domain/errors.ts';
import { LIMITS } from '../../domain/limits.ts';
import { at, emptyFile, tooDeep } from './text-faults.ts';
import { unfenced } from './unfenced.ts';

/** Values that aliases may expand to. Shared nodes cost nothing to load, but every later walk pays for each use. */
const MOST_YAML_VALUES = 10_000_000;

/** Words, marks and spaces. The library keeps some hundred bytes for each. */
const MOST_YAML_LEXEMES = 5_000_000;

function checkLength(yaml: typeof Yaml, text: string, place: string): void {
  if (text.length < MOST_YAML_LEXEMES) return;
  let lexemes = 0;
  for (const _ of new yaml.Lexer().lex(text)) {
    if (++lexemes <= MOST_YAML_LEXEMES) continue;
    throw new InputError(
      `${place}: it is past the limit of ${MOST_YAML_LEXEMES} words and marks in YAML. Split it, or save it as JSON.`,
    );
  }
}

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

const YAML_FIXES: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Rename or remove one of them.',
  BLOCK_AS_IMPLICIT_KEY: 'Put quotes round a value that holds ": ", and check the indentation.',
};

export type YamlOptions = Yaml.ParseOptions & Yaml.DocumentOptions & Yaml.SchemaOptions;

/** The library's own parse, stopped as soon as it is wrong or too deep, rather than once it has built the whole tree. */
function* shallowTokens(yaml: typeof Yaml, text: string, place: string): Generator<Yaml.CST.Token> {
  const parser = new yaml.Parser();
  for (const lexeme of new yaml.Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep(at(place, text, parser.offset));
  }
  yield* parser.end();
}

/** YAML reads `id: 007` as 7, and `id: 1.10` as 1.1. */
function keepIdsAsWritten(yaml: typeof Yaml, document: Yaml.Document): void {
  yaml.visit(document, {
    Pair(_, { key, value }) {
      if (!yaml.isScalar(key) || !yaml.isScalar(value) || typeof value.value !== 'number') return;
      if (/^(id|question_?id|cluster)$/i.test(String(key.value)) && value.source !== String(value.value))
        value.value = value.source;
    },
  });
}

/** One YAML document as plain data. No tag runs code. */
export async function parseYaml(written: string, place: string, options: YamlOptions = {}): Promise<unknown> {
  const text = unfenced(written);
  if (text.trim() === '') throw emptyFile(place);
  const yaml = await import('yaml');
  try {
    checkLength(yaml, text, place);
    const composer = new yaml.Composer({ merge: true, logLevel: 'error', ...options });
    const [document, second] = composer.compose(shallowTokens(yaml, text, place), true, text.length);
    if (!document) return null;
    if (second) throw new InputError(`${at(place, text, second.range[0])}: a second YAML document starts. Keep one.`);
    const [fault] = document.errors;
    if (fault) {
      const cause = fault.message.split(/[;:] /)[0];
      const fix = /(:|^ *)\u00a0/m.test(text)
        ? 'Replace the no-break spaces, as pasted from a web page, with plain ones.'
        : (YAML_FIXES[fault.code] ?? 'Check the indentation and quotes there.');
      throw new InputError(`${at(place, text, fault.pos[0])}: not valid YAML (${cause}). ${fix}`);
    }
    keepIdsAsWritten(yaml, document);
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
