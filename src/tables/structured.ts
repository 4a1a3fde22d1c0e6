import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { headerScore, plainName } from './columns.ts';
import { checkRowCount, isBlank, type Layout, type Row, rowFault, shown, type Table } from './table.ts';
import { parseJsonValues } from './text/parse-json.ts';

/** `lines` has the line of each value, where they stand one after another in a file. */
function tableOf(values: readonly unknown[], name: string, lines?: number[]): Table {
  const unit = lines ? 'line' : 'item';
  const columns = new Set<string>();
  const rows: Row[] = [];
  for (const [index, value] of values.entries()) {
    const number = lines?.[index] ?? index + 1;
    if (!isRecord(value)) {
      throw rowFault(
        { name, unit },
        { number },
        `${shown(value)} is not a row. Write an object, such as { "id": "q1", ... }.`,
      );
    }
    if (Object.values(value).every(isBlank)) continue;
    for (const column of Object.keys(value)) columns.add(column);
    rows.push({ number, cells: value });
  }
  return { name, unit, columns: [...columns], rows, warnings: [] };
}

/** A list of objects. */
export function readList(list: readonly unknown[], name: string): Table {
  checkRowCount(list.length, name);
  return tableOf(list, name);
}

function zip(header: unknown[], rows: unknown[]): unknown[] {
  return rows.map((row) =>
    Array.isArray(row)
      ? Object.fromEntries(header.map((key, at) => [typeof key === 'object' ? '' : key, row[at]]))
      : row,
  );
}

/** `{ id: [...], text: [...] }`, or the same with objects keyed by row, which is what pandas writes. */
function fromColumns(columns: [string, object][], name: string): unknown[] {
  const lengths = new Set(columns.map(([, cells]) => Object.keys(cells).length));
  if (lengths.size > 1) throw new InputError(`${name}: its columns differ in length. Give each a value for every row.`);
  return Object.keys(columns[0]?.[1] ?? {}).map((row) =>
    Object.fromEntries(columns.map(([column, cells]) => [column, Reflect.get(cells, row)])),
  );
}

function rowsOf(value: unknown, name: string, layout: Layout): unknown[] {
  if (Array.isArray(value)) return Array.isArray(value[0]) ? zip(value[0], value.slice(1)) : value;
  if (!isRecord(value)) return value === null ? [] : [value];
  if (Array.isArray(value.columns) && Array.isArray(value.data)) return zip(value.columns, value.data);
  const entries = Object.entries(value);
  const nested = entries.filter(
    (entry): entry is [string, object] => typeof entry[1] === 'object' && entry[1] !== null,
  );
  const required = Object.values(layout.columns).filter((column) => column.required);
  if (headerScore(Object.keys(value), layout) >= required.length * 10) {
    return nested.length === entries.length ? fromColumns(nested, name) : [value];
  }
  const lists = nested.filter(([, inner]) => Array.isArray(inner) && inner.every(isRecord));
  const wrapped = nested.find(([key]) => plainName(key) === layout.what) ?? (lists.length === 1 ? lists[0] : undefined);
  if (wrapped) return rowsOf(wrapped[1], name, layout);
  if (lists.length > 1) throw new InputError(`${name}: it holds several lists. Name the right one "${layout.what}".`);
  const isColumnOfText = ([column, cells]: [string, object]): boolean =>
    headerScore([column], layout) >= 10 && Object.values(cells).every((cell) => typeof cell === 'string');
  if (nested.length === entries.length && nested.some(isColumnOfText)) return fromColumns(nested, name);
  const [key = 'id', second = 'value'] = required.map((column) => column.names[0]);
  const hasOwnKey = (inner: object): boolean => required[0]?.names.some((one) => one in inner) ?? false;
  if (nested.length === 0 && headerScore(Object.keys(value), layout) > 0) return [value];
  return entries.map(([id, inner]) => {
    if (!isRecord(inner)) return { [key]: id, [second]: inner };
    return hasOwnKey(inner) ? inner : { [key]: id, ...inner };
  });
}

function readPublished(value: unknown, name: string, { published = [] }: Layout): Table | undefined {
  for (const read of published) {
    const found = read(value, name);
    if (found) return { ...readList(found.rows, name), warnings: found.warnings.map((text) => `${name}: ${text}`) };
  }
  return undefined;
}

/** Parsed JSON or YAML: a list of rows, bare or under one key; rows keyed by id; or columns. */
export function readStructure(value: unknown, name: string, layout: Layout): Table {
  return readPublished(value, name, layout) ?? readList(rowsOf(value, name, layout), name);
}

/** A `# note` on a line of its own, or the byte-order mark of a file that was joined on. */
const BETWEEN_ROWS = /(?<=^|\n)(?:[ \t]*#[^\n]*|\ufeff)/g;

/** Python writes an empty cell as a bare NaN, which JSON lacks. */
function withoutNaN(text: string): string {
  if (!text.includes('NaN')) return text;
  let inString = false;
  return text.replace(/\\.|"|\bNaN\b/g, (token) => {
    if (token === '"') inString = !inString;
    return token === 'NaN' && !inString ? 'null' : token;
  });
}

/** One JSON value, or one after another, whether or not each keeps to a line. */
export function readJson(text: string, name: string, layout: Layout): Table {
  const { values, lines } = parseJsonValues(withoutNaN(text.replace(BETWEEN_ROWS, '')), name);
  if (values.length <= 1) return readStructure(values[0] ?? null, name, layout);
  return readPublished(values, name, layout) ?? tableOf(values, name, lines);
}
