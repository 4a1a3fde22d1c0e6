import { createHash } from 'node:crypto';
import { ADDED_TABLES } from '../added-tables.ts';
import { type Connection, checksumOf } from '../connection.ts';
import { checksummedTables, countRows, keyColumns } from '../rows.ts';

/**
 * Checks each row against its checksum, and yields the faults. It returns the recording digest: SHA-256 over each
 * table's name and then its rows in key order, a line each. A body counts by its hash, so compression plays no part.
 */
export function* digestRows(sql: Connection): Generator<string, string> {
  const digest = createHash('sha256').update('bodies\n');
  for (const hash of sql.db.prepare('SELECT hash FROM bodies ORDER BY hash').pluck().iterate())
    digest.update(`${hash}\n`);
  for (const table of checksummedTables(sql)) {
    // So an upgrade alone changes no digest that someone has cited.
    if (table in ADDED_TABLES && countRows(sql, table) === 0) continue;
    const key = keyColumns(sql, table);
    const rows = sql.db.prepare(`SELECT * FROM ${table} ORDER BY ${key.join()}`).raw();
    const names = rows.columns().map(({ name }) => name);
    digest.update(`${table}\n`);
    for (const values of rows.iterate() as Iterable<unknown[]>) {
      if (values.pop() !== checksumOf(values)) {
        const place = key.map((name) => `${name} ${JSON.stringify(values[names.indexOf(name)])}`).join(', ');
        yield `The row of ${table} with ${place} fails its checksum`;
      }
      digest.update(`${JSON.stringify(values)}\n`);
    }
  }
  return digest.digest('hex');
}
