import { cellOf, findColumn } from './columns.ts';
import { type Row, rowFault, shown, type Table } from './table.ts';
import { isMissing, parseNumber, requiredTextAt } from './values.ts';

export interface MemberCells {
  /** As the table names it. */
  member: string;
  confidence?: number;
  /** Its trial failed, which is not the same as abstaining. */
  failed?: boolean;
}

/** Reads what a row says of one member of an ensemble; nothing in a table with no such column. */
export function memberReader(table: Table, column: string[]): (row: Row) => MemberCells | undefined {
  if (column.length === 0) return () => undefined;
  const [sure = [], status = []] = ['confidence', 'status'].map((name) => findColumn(table, { names: [name] }));
  return (row) => {
    const cell = cellOf(table, row, sure);
    const confidence = parseNumber(cell);
    if (!isMissing(cell) && !(confidence !== undefined && confidence >= 0 && confidence <= 1))
      throw rowFault(
        table,
        row,
        `the confidence ${shown(cell)} is not a number from 0 to 1. Correct it, or leave it empty.`,
      );
    const failed = cellOf(table, row, status) === 'failed';
    return {
      member: requiredTextAt(table, row, column),
      ...(confidence !== undefined && { confidence }),
      ...(failed && { failed }),
    };
  };
}
