// Cells as people write them, made into the values that a kind reads.
import { InputError } from '../domain/errors.ts';
import { tryParseJson } from '../domain/json.ts';
import { counted } from '../domain/phrasing.ts';
import type { Outcome, Question } from '../domain/question.ts';
import { findOption, optionsOf } from '../kinds/choice/options.ts';
import { kindOf } from '../kinds/index.ts';
import { wordsOf } from '../kinds/text/squad.ts';
import { cellOf } from './columns.ts';
import { isBlank, type Row, rowFault, shown, type Table } from './table.ts';
import { isUnresolved, outcomeAt } from './values.ts';

const PYTHON_TOKEN = /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|\b(True|False|None)\b|([\d.]+)(?=\s*:)/g;
const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };

/** A list or an object in a cell of text: JSON, or as pandas saves one. Any other value is returned as it is. */
export function structureIn(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  const asJson = (token: string, quoted?: string, word?: string, key?: string): string => {
    if (quoted !== undefined) return `"${quoted.replaceAll("\\'", "'").replaceAll('"', '\\"')}"`;
    return key === undefined ? (PYTHON_WORDS[word ?? ''] ?? token) : `"${key}"`;
  };
  return tryParseJson(value) ?? tryParseJson(value.replace(PYTHON_TOKEN, asJson)) ?? value;
}

/** Runs `read`, and gives its fault the row's place and question. */
export function atRow<Value>(table: Table, row: Row, id: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? rowFault(table, row, `question ${shown(id)}: ${error.message}`) : error;
  }
}

/** "None" and "unknown" can be answers, and "[1, 2]" can be one answer. */
function referencesIn(value: unknown): unknown {
  const given = typeof value === 'string' && /^\s*\[\s*['"\]]/.test(value) ? structureIn(value) : value;
  if (!Array.isArray(given)) return typeof given === 'string' ? given.trim() : given;
  const accepted = given.filter((one) => !isBlank(one));
  return accepted.length > 0 ? accepted : undefined;
}

/** The row's outcome for a question of any kind; undefined while it has none. */
export function outcomeFor(question: Question, table: Table, row: Row, column: string[]): Outcome | undefined {
  const kind = kindOf(question);
  if (kind.name === 'binary') return outcomeAt(table, row, column);
  const cell = cellOf(table, row, column);
  const value = kind.name === 'text' ? referencesIn(cell) : cell;
  const isOption = kind.name === 'choice' && findOption(value, optionsOf(question)) !== undefined;
  if (value === undefined || (kind.name !== 'text' && !isOption && isUnresolved(value))) return undefined;
  return atRow(table, row, question.id, () => kind.readOutcome(value, question));
}

/** Accepted answers that exact match and F1 would score other than their author meant. */
export function warnOfOddReferences(table: Table, questions: readonly Question[]): void {
  const warn = (isOdd: (outcome: Outcome) => boolean, fault: string): void => {
    const odd = questions.filter(
      (one) => one.outcome !== undefined && kindOf(one).name === 'text' && isOdd(one.outcome),
    );
    if (!odd[0]) return;
    const example = `${shown(odd[0].id)} with ${shown(odd[0].outcome)}`;
    table.warnings.push(`${table.name}: in ${counted(odd.length, 'question')}, such as ${example}, ${fault}`);
  };
  warn(
    (outcome) => typeof outcome === 'string' && outcome.includes('|'),
    'an answer with a bar counts as one. To accept several, write a list: ["Paris", "Lutetia"].',
  );
  warn(
    (outcome) => [outcome].flat().every((one) => wordsOf(String(one)).length === 0),
    "SQuAD's rules leave no word of the answer. Its F1 is always 0, and an empty reply matches it exactly. Use a scorer.",
  );
}
