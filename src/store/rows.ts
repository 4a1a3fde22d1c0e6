import { type Connection, checksumOf, type Row, type Value } from './connection.ts';
import { damaged } from './sqlite.ts';

/** Every table but `bodies`, whose rows answer to their hash and not to a checksum. */
export function checksummedTables(sql: Connection): string[] {
  const names = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'bodies' AND name NOT GLOB 'sqlite_*'";
  return sql.db.prepare(`${names} ORDER BY name`).pluck().all() as string[];
}

export function keyColumns(sql: Connection, table: string): string[] {
  return sql.db
    .prepare('SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk')
    .pluck()
    .all(table) as string[];
}

export function countRows(sql: Connection, table: string): number {
  return sql.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get() as number;
}

/** Like `sql.rows`, one row at a time. Nothing may write through the same connection meanwhile. */
export function* streamRows<Shape = Row>(sql: Connection, query: string, ...parameters: Value[]): Generator<Shape> {
  for (const row of sql.db.prepare(query).iterate(...parameters) as Iterable<Row>) {
    const values = Object.values(row);
    if (values.pop() !== checksumOf(values)) throw damaged(sql.path, `row ${values[0]} fails its checksum`);
    yield row as Shape;
  }
}

/** Copies a body as it is stored, without unpacking it. */
export function copyBody(from: Connection, to: Connection, hash: Value | undefined): void {
  if (typeof hash !== 'string' || to.statement('SELECT 1 FROM bodies WHERE hash = ?').get(hash)) return;
  const row = from.statement('SELECT * FROM bodies WHERE hash = ?').get(hash);
  if (!row) throw damaged(from.path, `body ${hash.slice(0, 12)} is missing`);
  to.statement('INSERT INTO bodies VALUES (:hash, :size, :data)').run(row);
}
