import { cellOf } from './columns.ts';
import { type DayOrder, parseDate } from './dates.ts';
import { type Row, rowFault, shown, type Table } from './table.ts';
import { isMissing } from './values.ts';

/** A header such as "As of (EST)". */
const OTHER_ZONE = /[([](?!GMT[)\]])([A-Z]{1,3}T\b|[Ll]ocal|UTC ?[+-]|\w+\/[A-Z][a-z]\w+)/;

function writtenOf(value: unknown): string | undefined {
  if (isMissing(value)) return undefined;
  if (value instanceof Date) return value.toJSON() ?? String(value);
  return typeof value === 'string' ? value.trim() : shown(value);
}

/** The order of day and month that the table's dates prove, such as by a 25th. Dates that prove both prove neither. */
function provenOrder(table: Table, columns: string[][]): DayOrder | undefined {
  const proven = new Set<DayOrder>();
  for (const row of table.rows) {
    for (const column of columns) {
      const written = writtenOf(cellOf(table, row, column)) ?? '';
      const dayFirst = parseDate(written, 'day-first') !== undefined;
      const monthFirst = parseDate(written, 'month-first') !== undefined;
      if (dayFirst !== monthFirst) proven.add(dayFirst ? 'day-first' : 'month-first');
    }
  }
  return proven.size === 1 ? [...proven][0] : undefined;
}

/** Reads the dates of `columns` as ISO 8601. A date such as 03/04/2026 is read only if others settle its order. */
export function dateReader(table: Table, columns: string[][]): (row: Row, column: string[]) => string | undefined {
  let order: DayOrder | undefined;
  let hasWarned = false;
  const clean = new Set<unknown>();
  return (row, column) => {
    const value = cellOf(table, row, column);
    if (clean.has(value)) return String(value);
    const written = writtenOf(value);
    if (written === undefined) return undefined;
    const dayFirst = parseDate(written, 'day-first');
    if (dayFirst === written) {
      clean.add(written);
      return written;
    }
    const monthFirst = parseDate(written, 'month-first');
    const cell = `${shown(written)} under ${shown(column[0])}`;
    if (!dayFirst && !monthFirst) {
      throw rowFault(table, row, `${cell} is not a date. Write it as 2026-04-03 or 2026-04-03T14:30:00Z.`);
    }
    if (
      OTHER_ZONE.test(column[0] ?? '') &&
      /:\d\d( ?[ap]m)?$/i.test(written) &&
      (dayFirst ?? monthFirst)?.endsWith('Z')
    ) {
      throw rowFault(table, row, `${cell} is not in UTC. Add its offset, as in 2026-04-03T14:30:00-05:00.`);
    }
    if (!hasWarned && !monthFirst && /^\d\d([-/.])\d\d?\1\d\d\b/.test(written)) {
      hasWarned = true;
      table.warnings.push(
        `${table.name}: ${cell} is read as ${dayFirst}. If the year comes first, write all four digits.`,
      );
    }
    if (!dayFirst || !monthFirst || dayFirst === monthFirst) return dayFirst ?? monthFirst;
    order ??= provenOrder(table, columns);
    if (order) return order === 'day-first' ? dayFirst : monthFirst;
    throw rowFault(
      table,
      row,
      `${cell} is ambiguous: it could be ${dayFirst} or ${monthFirst}. Write the one you mean.`,
    );
  };
}
