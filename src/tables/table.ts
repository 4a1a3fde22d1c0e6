import { InputError } from '../domain/errors.ts';
import { LIMITS } from '../domain/limits.ts';

export interface Row {
  /** Counts from 1: the line of a text file, or the place in a list. */
  number: number;
  /** By the column's name as written. Text in a CSV file; any value in JSON. */
  cells: Record<string, unknown>;
}

export interface Table {
  /** The file, as messages name it. */
  name: string;
  /** What a row's number counts. */
  unit: 'line' | 'item';
  columns: string[];
  rows: Row[];
  warnings: string[];
}

export interface Column {
  /** The name that we document, then the others that it goes by, likeliest first. */
  names: readonly [string, ...string[]];
  required?: boolean;
}

/** What one kind of table holds. */
export interface Layout {
  /** Its rows, in the plural: "questions". */
  what: string;
  columns: Record<string, Column>;
  published?: readonly Published[];
}

/** Turns the JSON that some benchmark or tool writes into plain rows. Undefined for any other JSON. */
export type Published = (file: unknown, name: string) => { rows: unknown[]; warnings: string[] } | undefined;

export function rowFault(table: Pick<Table, 'name' | 'unit'>, row: Pick<Row, 'number'>, fault: string): InputError {
  return new InputError(`${table.name}, ${table.unit} ${row.number}: ${fault}`);
}

export function checkRowCount(count: number, name: string): void {
  if (count > LIMITS.rows)
    throw new InputError(`${name}: it has more than the limit of ${LIMITS.rows} rows. Split it.`);
}

/** A user's value, short enough for a message. */
export function shown(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  if (value instanceof Date || typeof value !== 'object' || value === null) return String(value).slice(0, 60);
  return Array.isArray(value) ? 'a list' : 'an object';
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** A table with no rows, or none that are wanted. A daily list of questions may rightly be so. */
export class EmptyTableError extends InputError {}
