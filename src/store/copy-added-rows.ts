import { ADDED_TABLES } from './added-tables.ts';
import type { Connection, Row, Value } from './connection.ts';
import { conflict } from './merge/conflict.ts';
import { copyBody, keyColumns } from './rows.ts';

/** The id that a row of `table` has in the recording copied to, for a row of `child` that refers to it; undefined where it is not there. */
export type IdInCopy = (table: string, id: Value, child: string) => Value | undefined;

interface Reference {
  column: string;
  parent: string;
}

function referencesOf(sql: Connection, table: string): Reference[] {
  const query = 'SELECT "from" AS column, "table" AS parent FROM pragma_foreign_key_list(?)';
  return sql.statement(query).all(table) as Reference[];
}

function renumbered(table: string, row: Row, references: Reference[], idInCopy: IdInCopy): Row | undefined {
  const copy = { ...row };
  for (const { column, parent } of references) {
    const id = row[column] ?? null;
    if (id === null || parent === 'bodies') continue;
    const newId = idInCopy(parent, id, table);
    if (newId === undefined) return undefined;
    copy[column] = newId;
  }
  return copy;
}

/** Copies each row of the added tables whose references all have a place in `to`. Call it inside a write. */
export function copyAddedRows(from: Connection, to: Connection, idInCopy: IdInCopy): void {
  for (const [table, { onConflict }] of Object.entries(ADDED_TABLES)) {
    const references = referencesOf(to, table);
    const key = keyColumns(to, table);
    const byKey = `SELECT * FROM ${table} WHERE ${key.map((name) => `${name} = ?`).join(' AND ')}`;
    for (const original of from.rows<Row>(`SELECT * FROM ${table}`)) {
      const row = renumbered(table, original, references, idInCopy);
      if (!row) continue;
      const [twin] = to.rows<Row>(byKey, ...key.map((name) => row[name] ?? null));
      if (!twin) {
        for (const { column, parent } of references) if (parent === 'bodies') copyBody(from, to, row[column]);
        to.put(table, row);
      } else if (onConflict !== 'keep-first' && JSON.stringify(twin) !== JSON.stringify(row)) {
        const place = key.map((name) => `${name} ${JSON.stringify(original[name])}`).join(', ');
        throw conflict(from.path, `the row of ${table} with ${place} differs`, 'Leave one of the two out.');
      }
    }
  }
}
