import type { Database, Statement } from 'better-sqlite3';
import { sha256 } from '../domain/hash.ts';
import { damaged } from './sqlite.ts';

export type Value = string | number | null;
export type Row = Record<string, Value>;

interface Selection {
  statement: Statement;
  asJson?: Statement;
  columns: string[];
  /** Rows are copied from this: V8 makes a slow dictionary of an object that gains many fields one at a time. */
  blank: Row;
  table: string | null | undefined;
}

const checksumOfJson = (json: string): string => sha256(json).slice(0, 16);

/** 64 bits of SHA-256 over a row's other columns, in table order, as a JSON array. */
export function checksumOf(values: readonly unknown[]): string {
  return checksumOfJson(JSON.stringify(values));
}

function rowOf({ columns, blank }: Selection, values: Value[]): Row {
  const row = { ...blank };
  for (let at = 0; at < values.length; at++) row[columns[at] as string] = values[at] as Value;
  return row;
}

/** SQLite stores UTF-8, which has no lone surrogates: fix them first, or the row would fail its own checksum. */
function storable(value: Value | undefined): Value {
  if (typeof value === 'string') return value.toWellFormed();
  return value === undefined || Number.isNaN(value) ? null : value;
}

export const toJson = (value: unknown): string | null => (value === null ? null : JSON.stringify(value));
export const fromJson = <Parsed>(text: string | null): Parsed | null => (text === null ? null : JSON.parse(text));

/**
 * A recording's database: cached statements, rows that carry a checksum, and one open transaction that gathers writes
 * until `commit`.
 */
export class Connection {
  /** @internal Left out of the declarations, as below, so that users need no types for the driver. */
  readonly db: Database;
  readonly path: string;
  readonly #statements = new Map<string, Statement>();
  readonly #tables = new Map<string, { columns: string[]; put: Statement }>();
  readonly #selections = new Map<string, Selection>();
  readonly #lastIds = new Map<string, number>();
  readonly #savepoint: (work: () => unknown) => unknown;
  #lost: unknown;
  #commits = 0;
  #changesSettled: unknown = 0;

  /** @internal */
  constructor(db: Database, path: string) {
    this.db = db;
    this.path = path;
    this.#savepoint = db.transaction((work: () => unknown) => work());
  }

  /** @internal */
  statement(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.db.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** The rows of a `SELECT *` on one table, each checked against its checksum. */
  rows<Shape>(sql: string, ...parameters: Value[]): Shape[] {
    const selection = this.#selection(sql);
    return (selection.statement.all(...parameters) as Value[][]).map((values) => {
      if (values.pop() !== checksumOf(values))
        throw damaged(this.path, `row ${values[0]} of ${selection.table} fails its checksum`);
      return rowOf(selection, values) as Shape;
    });
  }

  /**
   * The same rows for another thread, each as the JSON that its checksum covers, which SQLite writes in a third of the
   * time. Undefined where one does not match, as a fraction may not: only `rows` can tell that from damage.
   */
  rowsAsJson(sql: string, ...parameters: Value[]): string[] | undefined {
    const selection = this.#selection(sql);
    selection.asJson ??= this.db
      .prepare(`SELECT json_array(${selection.columns.join()}), checksum FROM (${sql})`)
      .raw();
    const rows = selection.asJson.all(...parameters) as [string, string][];
    return rows.every(([json, checksum]) => checksumOfJson(json) === checksum) ? rows.map(([json]) => json) : undefined;
  }

  /** Reads what `rowsAsJson` gave for a query on this table. */
  rowsFromJson<Shape>(table: string, rows: string[]): Shape[] {
    const selection = this.#selection(`SELECT * FROM ${table}`);
    return rows.map((json) => rowOf(selection, JSON.parse(json)) as Shape);
  }

  /** Inserts a row, or rewrites the one with its primary key. Call it inside `write`. */
  put<Shape extends Partial<Record<keyof Shape, Value>>>(table: string, row: Shape): void {
    const { columns, put } = this.#table(table);
    const values = columns.map((column) => storable(row[column as keyof Shape]));
    put.run(...values, checksumOf(values));
  }

  /** Ids are given out here because a row's checksum covers its id. */
  nextId(table: string): number {
    const last = this.#lastIds.get(table) ?? this.db.prepare(`SELECT coalesce(max(id), 0) FROM ${table}`).pluck().get();
    this.#lastIds.set(table, Number(last) + 1);
    return Number(last) + 1;
  }

  /** Runs `work` all or nothing, within the open transaction. It is durable only after `commit`. */
  write<Result>(work: () => Result): Result {
    if (!this.db.inTransaction) this.statement('BEGIN IMMEDIATE').run();
    return this.#unlessLost(() => this.#savepoint(work) as Result);
  }

  /** Until a row has been written, the transaction holds at most an upgrade of the format, which is not worth keeping. */
  commit(): void {
    if (this.#settleChanges()) this.#commits++;
    this.#unlessLost(() => this.#commits > 0 && this.db.inTransaction && this.statement('COMMIT').run());
  }

  /** How many commits have held a row. */
  get commits(): number {
    return this.#commits;
  }

  rollback(): void {
    if (this.db.inTransaction) this.statement('ROLLBACK').run();
    this.#settleChanges();
    this.#lastIds.clear();
  }

  /** Whether a row has been written since this was last asked. */
  #settleChanges(): boolean {
    const before = this.#changesSettled;
    this.#changesSettled = this.statement('SELECT total_changes()').pluck().get();
    return this.#changesSettled !== before;
  }

  /** On a full disk SQLite drops the whole transaction, other callers' writes included, so none may then succeed. */
  #unlessLost<Result>(work: () => Result): Result {
    if (this.#lost) throw this.#lost;
    try {
      return work();
    } catch (error) {
      if (!this.db.inTransaction) this.#lost = error;
      throw error;
    }
  }

  /** Rows come as arrays, which the driver makes in half the time that it takes over objects. */
  #selection(sql: string): Selection {
    const known = this.#selections.get(sql);
    if (known) return known;
    const statement = this.db.prepare(sql).raw();
    const info = statement.columns();
    const columns = info.slice(0, -1).map(({ name }) => name);
    const blank = Object.fromEntries(columns.map((name) => [name, null]));
    const selection = { statement, columns, blank, table: info[0]?.table };
    this.#selections.set(sql, selection);
    return selection;
  }

  #table(name: string): { columns: string[]; put: Statement } {
    const known = this.#tables.get(name);
    if (known) return known;
    const info = this.db.pragma(`table_info(${name})`) as { name: string; pk: number }[];
    const updates = info.filter(({ pk }) => pk === 0).map(({ name }) => `${name} = excluded.${name}`);
    const put = this.db.prepare(
      `INSERT INTO ${name} VALUES (${info.map(() => '?').join()}) ON CONFLICT DO UPDATE SET ${updates.join()}`,
    );
    const table = { columns: info.slice(0, -1).map((column) => column.name), put };
    this.#tables.set(name, table);
    return table;
  }
}
