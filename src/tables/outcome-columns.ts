import { InputError } from '../domain/errors.ts';
import { cellOf, findColumn, plainName } from './columns.ts';
import { type Column, type Row, rowFault, shown, type Table } from './table.ts';
import { isUnresolved, parseYesNo } from './values.ts';

/** "resolved" is not here: as often as not it says whether a question has resolved, not how. */
export const OUTCOME: Column = {
  names: [
    'outcome',
    ...['resolution', 'resolved_to', 'resolved_as', 'resolved_value', 'resolution_value', 'resolved_outcome'],
    ...['actual_outcome', 'final_outcome', 'true_outcome', 'outcomes', 'ground_truth', 'truth', 'answer', 'result'],
    ...['actual', 'observed', 'happened', 'occurred', 'y_true', 'label', 'target', 'y'],
  ],
};

/** Whether most of what a column says is yes or no. One that says nothing yet counts too. */
export function holdsOutcomes(table: Table, column: string): boolean {
  const said = table.rows.map((row) => row.cells[column]).filter((value) => !isUnresolved(value));
  return said.filter((value) => parseYesNo(value) !== undefined).length * 2 >= said.length;
}

function chooseColumn(table: Table): string[] {
  const [named = [], ...others] = OUTCOME.names.map((name) =>
    table.columns.filter((column) => plainName(column) === plainName(name)),
  );
  if (named.length > 0) return named;
  const says = (column: string): boolean => table.rows.some((row) => !isUnresolved(row.cells[column]));
  const [first = [], ...rivals] = others.filter((one) => one.some((name) => says(name) && holdsOutcomes(table, name)));
  const rival = rivals.find((other) =>
    table.rows.some((row) => parseYesNo(cellOf(table, row, first)) !== parseYesNo(cellOf(table, row, other))),
  );
  if (rival) {
    const both = `${shown(first[0])} and ${shown(rival[0])}`;
    throw new InputError(
      `${table.name}: ${both} both look like the outcome, and differ. Name the right one "outcome".`,
    );
  }
  if (first.length > 0) table.warnings.push(`${table.name}: ${shown(first[0])} is read as the outcome.`);
  return first;
}

/** Some exports write 0 for a question that is still open, and say so only under "resolved". */
function refusePlaceholders(table: Table, outcome: string[]): void {
  const status = findColumn(table, { names: ['resolved', 'is_resolved'] });
  const says = (row: Row, column: string[]): number | undefined => parseYesNo(cellOf(table, row, column));
  const isStatus = table.rows.some((row) => says(row, status) === 1 && says(row, outcome) === 0);
  const open = table.rows.find((row) => says(row, status) === 0 && says(row, outcome) !== undefined);
  if (!isStatus || !open) return;
  throw rowFault(
    table,
    open,
    `${shown(status[0])} says no, yet there is an outcome. Leave it empty until it is known.`,
  );
}

/** For questions that are not all yes or no, where a column's values cannot show that it holds outcomes. */
export function findAnyOutcomeColumn(table: Table): string[] {
  const named = findColumn(table, { names: ['outcome'] });
  if (named.length > 0) return named;
  const [first = [], rival] = [...OUTCOME.names, 'answers', 'references', 'reference']
    .map((name) => findColumn(table, { names: [name] }))
    .filter((column) => table.rows.some((row) => cellOf(table, row, column) !== undefined));
  if (rival) {
    const fix = 'Name the right one "outcome", or give it as columns.outcome.';
    throw new InputError(`${table.name}: ${shown(first[0])} and ${shown(rival[0])} both look like the outcome. ${fix}`);
  }
  if (first.length > 0) table.warnings.push(`${table.name}: ${shown(first[0])} is read as the outcome.`);
  return first;
}

/** The column to score against: the one given, or "outcome", or else the one that holds it under another name. */
export function findOutcomeColumn(table: Table, column = chooseColumn(table)): string[] {
  refusePlaceholders(table, column);
  return column;
}
