import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { headerScore, plainName } from './columns.ts';
import { checkRowCount, isBlank, type Layout, type Row, rowFault, shown, type Table } from './table.ts';
import { jsonValueEnds, parseJson } from './text/parse-json.ts';

type Item = { number: number; value: unknown };

function tableOf(items: Item[], name: string, unit: Table['unit']): Table {
  const columns = new Set<string>();
  const rows: Row[] = [];
  for (const { number, value } of items) {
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
  return tableOf(
    Array.from(list, (value, index) => ({ number: index + 1, value })),
    name,
    'item',
  );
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
  const [key = 'id', second = 'value'] = required.map((column) => column.names[0]);
  const hasOwnKey = (inner: object): boolean => required[0]?.names.some((one) => one in inner) ?? false;
  if (nested.length === 0 && headerScore(Object.keys(value), layout) > 0) return [value];
  return entries.map(([id, inner]) => {
    if (!isRecord(inner)) return { [key]: id, [second]: inner };
    return hasOwnKey(inner) ? inner : { [key]: id, ...inner };
  });
}

/** Parsed JSON or YAML: a list of rows, bare or under one key; rows keyed by id; or columns. */
export function readStructure(value: unknown, name: string, layout: Layout): Table {
  return readList(rowsOf(value, name, layout), name);
}

/** What may stand between two rows of JSON Lines: space, a comma, a joined file's byte-order mark, a comment. */
const BETWEEN_ROWS = /^(?:[\s,]|(?:#|\/\/).*)*/;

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
export function readJson(written: string, name: string, layout: Layout): Table {
  const text = withoutNaN(written);
  const [firstEnd = text.length] = jsonValueEnds(text, name);
  if (!/^[\s,]*(?:(?:#|\/\/).*\n\s*)*\{/.test(text.slice(firstEnd, firstEnd + 4096))) {
    return readStructure(parseJson(text, name), name, layout);
  }
  const items: Item[] = [];
  let line = 1;
  let start = 0;
  const linesIn = (part: string): number => part.split('\n').length - 1;
  const take = (end: number): void => {
    const part = text.slice(start, end);
    const gap = BETWEEN_ROWS.exec(part.slice(0, 4096))?.[0] ?? '';
    const number = line + linesIn(gap);
    if (part.slice(gap.length).trim()) items.push({ number, value: parseJson(part.slice(gap.length), name, number) });
    line += linesIn(part);
    start = end;
  };
  const ends: number[] = [];
  for (const end of jsonValueEnds(text, name)) checkRowCount(ends.push(end), name);
  for (const end of ends) take(end);
  take(text.length);
  return tableOf(items, name, 'line');
}
