import { cellOf, findColumn } from './columns.ts';
import { type Row, rowFault, shown, type Table } from './table.ts';
import { parseNumber, parseYesNo } from './values.ts';

const saysPercent = (column: string[]): boolean => /%|percent|pct/i.test(column[0] ?? '');

function probabilityAt(table: Table, row: Row, column: string[]): number {
  const value = cellOf(table, row, column);
  const probability = parseNumber(value, saysPercent(column));
  if (probability !== undefined && probability >= 0 && probability <= 1) return probability;
  const fault = value === undefined ? 'the probability is missing' : `${shown(value)} is not a probability`;
  const forPercent = (probability ?? 0) > 1 ? ' For percentages, add % to each value or to the header.' : '';
  throw rowFault(table, row, `${fault}. Write a number from 0 to 1.${forPercent}`);
}

/** Each row's probability of yes. A column that may be on another scale, or of another event, is refused. */
export function readProbabilities(table: Table, column: string[]): number[] {
  const probabilities = table.rows.map((row) => probabilityAt(table, row, column));
  const name = shown(column[0]);
  const isSmall = (row: Row, at: number): boolean =>
    (probabilities[at] ?? 0) <= 0.01 && !/%/.test(String(cellOf(table, row, column)));
  if (saysPercent(column) && table.rows[0] && table.rows.every(isSmall)) {
    const fix = 'Add % to each value, or take it out of the header.';
    throw rowFault(table, table.rows[0], `${name} is ambiguous: it says percent, but no value is over 1. ${fix}`);
  }
  const pick = findColumn(table, { names: ['prediction', 'pred', 'y_pred', 'pick', 'predicted', 'forecast'] }, column);
  const contrary = table.rows.find(
    (row, at) => parseYesNo(cellOf(table, row, pick)) === 0 && (probabilities[at] ?? 0) > 0.5,
  );
  if (contrary && probabilities.every((probability) => probability >= 0.5)) {
    const fix = `Give the probability of yes, and remove ${shown(pick[0])}.`;
    throw rowFault(table, contrary, `${shown(pick[0])} says no, so ${name} looks like confidence in that pick. ${fix}`);
  }
  if (probabilities.length > 1 && probabilities.every(Number.isInteger)) {
    table.warnings.push(
      `${table.name}: ${name} holds only 0 and 1. If these are picks, give the probabilities instead.`,
    );
  }
  return probabilities;
}
