import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { suggest } from '../domain/suggest.ts';
import { findColumn } from './columns.ts';
import { EmptyTableError, type Row, shown, type Table } from './table.ts';

type Scalar = string | number | boolean | null;
/** The rows to keep: those with one of these values in each column, or those that a function picks. */
export type Where = Record<string, Scalar | Scalar[]> | ((row: Record<string, unknown>) => unknown);

function valueAt(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  const holds = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
  return holds ? valueAt(Reflect.get(value, key), rest) : undefined;
}

/** A copy that lacks what stands at `path`. */
export function withoutPath(value: unknown, [key = '', ...rest]: string[]): unknown {
  if (Array.isArray(value)) return value.map((inner, at) => (String(at) === key ? withoutPath(inner, rest) : inner));
  if (!isRecord(value)) return key === '' ? undefined : value;
  const { [key]: inner, ...others } = value;
  return rest.length > 0 && isRecord(inner) ? { ...others, [key]: withoutPath(inner, rest) } : others;
}

/** The column that the user named under `setting`. A path such as "market.close" is made a column of its own. */
export function namedColumn(table: Table, name: string, setting: string): string[] {
  if (table.columns.includes(name)) return [name];
  const path = name.split('.');
  if (path.length > 1 && table.rows.some((row) => valueAt(row.cells, path) !== undefined)) {
    table.rows = table.rows.map((row) => ({ ...row, cells: { ...row.cells, [name]: valueAt(row.cells, path) } }));
    table.columns.push(name);
    return [name];
  }
  const spellings = findColumn(table, { names: [name] });
  if (spellings.length > 0) return spellings;
  throw new InputError(`${table.name}: ${setting}: there is no column ${shown(name)}. ${suggest(name, table.columns)}`);
}

/** A CSV file's "TRUE" is JSON's true, and its empty cell is null. */
const folded = (value: unknown): string =>
  String(value ?? '')
    .normalize('NFKC')
    .trim()
    .replace(/\.$/, '')
    .toLowerCase();

function keepMatching(table: Table, name: string, wanted: Scalar[]): void {
  const column = namedColumn(table, name, 'where');
  const valuesOf = (row: Row): unknown[] => column.flatMap((spelling) => row.cells[spelling]);
  const accepted = new Set(wanted.map(folded));
  const kept = table.rows.filter((row) => valuesOf(row).some((value) => accepted.has(folded(value))));
  const seen = new Set(table.rows.flatMap(valuesOf).map(folded));
  for (const value of wanted.filter((one) => !seen.has(folded(one)))) {
    const hint = suggest(String(value), [...seen].slice(0, 1000));
    const fault = `${table.name}: where: no row has ${shown(value)} under ${shown(name)}. ${hint}`;
    if (kept.length === 0) throw new EmptyTableError(fault);
    table.warnings.push(fault);
  }
  table.rows = kept;
}

export function keepRows(table: Table, where: Where): void {
  if (typeof where === 'function') table.rows = table.rows.filter((row) => where(row.cells));
  else for (const [name, wanted] of Object.entries(where)) keepMatching(table, name, [wanted].flat());
  if (table.rows.length === 0) throw new EmptyTableError(`${table.name}: where: it keeps no row. Loosen it.`);
}
