import { InputError } from '../domain/errors.ts';
import { type Column, isBlank, type Layout, type Row, rowFault, shown, type Table } from './table.ts';

/** "P(No)" is not the probability, and "Outcome (predicted)" is not the outcome. */
const CHANGES_MEANING = /^\W*(no|not|false)\W*$|predict|forecast|guess|expected/;

/** A column's name without case, spacing, punctuation or a note in brackets: "As of (UTC)" is "asof". */
export function plainName(name: string): string {
  return name
    .slice(0, 200)
    .toLowerCase()
    .replace(/(?<=\S)\s*[([].*[)\]]\s*$/, (note) => (CHANGES_MEANING.test(note) ? note : ''))
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** How well a row serves as the header: required columns count most. */
export function headerScore(cells: readonly string[], layout: Layout): number {
  const present = new Set(cells.map(plainName));
  return Object.values(layout.columns)
    .filter(({ names }) => names.some((name) => present.has(plainName(name))))
    .reduce((score, { required }) => score + (required ? 10 : 1), 0);
}

/** The names under which a table holds a column. There are several where JSON rows spell one name differently. */
export function findColumn(table: Table, { names }: Column, taken: readonly string[] = []): string[] {
  const free = table.columns.filter((column) => !taken.includes(column));
  for (const name of names) {
    const spellings = free.filter((column) => plainName(column) === plainName(name));
    if (spellings.length > 0) return spellings;
  }
  return [];
}

export function missingColumn(table: Table, { names }: Column): InputError {
  const found = table.columns.slice(0, 12).map(shown).join(', ');
  return new InputError(
    `${table.name}: there is no "${names[0]}" column among ${found}. Add one, or rename the column that holds it.`,
  );
}

/** Each of the layout's columns by the names that the table gives it; none where an optional one is absent. */
export function findColumns<Key extends string>(table: Table, columns: Record<Key, Column>): Record<Key, string[]> {
  const found: Record<string, string[]> = {};
  for (const [key, column] of Object.entries<Column>(columns)) {
    const spellings = findColumn(table, column, Object.values(found).flat());
    if (column.required && spellings.length === 0) throw missingColumn(table, column);
    found[key] = spellings;
  }
  return found as Record<Key, string[]>;
}

/** A row's value in a column, or undefined where it is blank. */
export function cellOf(table: Table, row: Row, spellings: readonly string[]): unknown {
  let found: unknown;
  for (const name of spellings) {
    const value = row.cells[name];
    if (isBlank(value)) continue;
    if (found !== undefined && found !== value) {
      throw rowFault(table, row, `${spellings.map(shown).join(' and ')} are one column, but differ. Keep one.`);
    }
    found = value;
  }
  return found;
}

/** What is left of a row without the columns in `taken`, under the names as written. */
export function otherCells(row: Row, taken: ReadonlySet<string>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(row.cells).filter(([name]) => !taken.has(name)));
}
