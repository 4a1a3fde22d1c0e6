import { cellOf } from './columns.ts';
import { isBlank, type Row, rowFault, shown, type Table } from './table.ts';

const words = (list: string): Set<string> => new Set(list.split(' '));

/** With the words that spreadsheets write for TRUE and FALSE in other languages. */
const YES = words('yes y true t ja oui si sí sì sim wahr vrai verdadero vero verdadeiro waar');
const NO = words('no n false f nein non nee não falsch faux falso onwaar');
const NOTHING = words('- -- – — ? n/a #n/a na <na> nan nat null none nil \\n tbd unknown');
const UNRESOLVED = words('pending open unresolved annulled ambiguous cancel cancelled canceled void voided');

function wordOf(value: unknown): string | undefined {
  const isScalar = ['string', 'number', 'boolean', 'bigint'].includes(typeof value);
  return isScalar ? String(value).normalize('NFKC').trim().toLowerCase() : undefined;
}

/** Blank, or one of the ways that people and programs write "nothing here". */
export function isMissing(value: unknown): boolean {
  return isBlank(value) || NOTHING.has(wordOf(value) ?? '');
}

/** A number with a decimal point or comma. A percent sign, or `percent`, divides it by 100 without rounding error. */
export function parseNumber(value: unknown, percent = false): number | undefined {
  const word = wordOf(value)?.replace(/^'/, '').replaceAll('−', '-') ?? '';
  const [, digits, exponent = '0', sign] =
    /^([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+))(?:e([+-]?\d{1,3}))?\s*(%)?$/.exec(word) ?? [];
  if (digits === undefined) return undefined;
  return Number(`${digits.replace(',', '.')}e${Number(exponent) - (sign || percent ? 2 : 0)}`) + 0;
}

/** 1 or 0 for any usual spelling of yes or no; undefined for anything else. */
export function parseYesNo(value: unknown): 0 | 1 | undefined {
  if (value === 0 || value === 1) return value ? 1 : 0;
  if (value === undefined) return undefined;
  const word = wordOf(value) ?? '';
  const number = YES.has(word) ? 1 : NO.has(word) ? 0 : parseNumber(word);
  return number === 1 ? 1 : number === 0 ? 0 : undefined;
}

export function isUnresolved(value: unknown): boolean {
  return isMissing(value) || UNRESOLVED.has(wordOf(value) ?? '');
}

/** Undefined while the question is unresolved. */
export function outcomeAt(table: Table, row: Row, column: string[]): 0 | 1 | undefined {
  const value = cellOf(table, row, column);
  const outcome = parseYesNo(value);
  if (outcome !== undefined || isUnresolved(value)) return outcome;
  const fix = 'Write 1 or 0 (or yes or no), or leave it empty while the question is unresolved.';
  throw rowFault(
    table,
    row,
    `the outcome ${shown(value)} is neither yes nor no. ${fix} For other questions, set the scenario's kind, or give \`score\` their table with --questions.`,
  );
}

/** Text without the space round it. A number counts as text, unless it is too long to have kept its digits. */
export function textAt(table: Table, row: Row, column: string[]): string | undefined {
  const value = cellOf(table, row, column);
  if (value === undefined || typeof value === 'string') return value?.trim();
  if (typeof value === 'bigint' || (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    return String(value);
  }
  throw rowFault(table, row, `${shown(column[0])} is ${shown(value)}, not text. Write it as text, in quotes.`);
}

export function requiredTextAt(table: Table, row: Row, column: string[]): string {
  const text = textAt(table, row, column);
  if (text) return text;
  throw rowFault(table, row, `${shown(column[0])} is missing. Fill it in, or remove the row.`);
}

/** An id stays text, so "007" is not 7. */
export function idAt(table: Table, row: Row, column: string[]): string {
  const id = requiredTextAt(table, row, column);
  if (!/^\d[.,]\d+E\+\d\d$/.test(id)) return id;
  throw rowFault(
    table,
    row,
    `a spreadsheet has rounded the id to ${id}. Format the column as text and enter it again.`,
  );
}

export function clusterAt(table: Table, row: Row, column: string[]): string | undefined {
  const value = cellOf(table, row, column);
  if (value === undefined) return undefined;
  // "NA" and "none" can name a real group, so fewer words mean "missing" here than elsewhere.
  return /^(-|#?n\/a|nan|null)$/.test(wordOf(value) ?? '') ? undefined : textAt(table, row, column);
}

const PASSED = /^(pass(ed)?|correct|right|accept(ed)?)$/;
const FAILED = /^(fail(ed)?|incorrect|wrong|reject(ed)?)$/;

/** A score or a person's label: a number, or a word for 1 or 0. Undefined where it is missing. */
export function scoreAt(table: Table, row: Row, column: string[]): number | undefined {
  const value = cellOf(table, row, column);
  if (isMissing(value)) return undefined;
  const word = wordOf(value) ?? '';
  if (PASSED.test(word) || FAILED.test(word)) return Number(PASSED.test(word));
  const score = parseNumber(value) ?? parseYesNo(value);
  if (Number.isFinite(score) && !/^-?[1-9]\d{0,2},\d{3}$/.test(word)) return score;
  throw rowFault(
    table,
    row,
    `${shown(value)} under ${shown(column[0])} is not a score. Write a plain number, such as 1, 0 or 0.75.`,
  );
}
