import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Connection } from '../connection.ts';

const MOST_FAULTS = 1000;
const HEADER = { bytes: 100, writeVersion: 18, readVersion: 19 };

/** SQLite's own check of every page and index. */
export function* pageFaults(sql: Connection): Generator<string> {
  for (const report of sql.db.prepare(`PRAGMA integrity_check(${MOST_FAULTS})`).pluck().iterate()) {
    for (const line of String(report).split('\n')) {
      if (line !== 'ok' && !line.startsWith('***')) yield `SQLite reports: ${line}`;
    }
  }
}

/** What SQLite's check lets by: a header that makes the file unwritable, and a last page that is cut short. */
export function fileFaults(path: string): string[] {
  const header = Buffer.alloc(HEADER.bytes);
  const file = openSync(path, 'r');
  try {
    readSync(file, header, 0, header.length, 0);
    const [write, read] = [header[HEADER.writeVersion], header[HEADER.readVersion]];
    const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
    return [
      ...(write !== read ? [`Its header gives the write version ${write} and the read version ${read}`] : []),
      ...(fstatSync(file).size % pageSize !== 0 ? ['The file does not end at the end of a page'] : []),
    ];
  } finally {
    closeSync(file);
  }
}

/** Rows that point at something that is not there. */
export function* referenceFaults(sql: Connection): Generator<string> {
  const lost = 'SELECT "table", parent, count(*) AS count FROM pragma_foreign_key_check GROUP BY 1, 2';
  for (const row of sql.db.prepare(lost).all() as { table: string; parent: string; count: number }[]) {
    yield `Rows are missing from ${row.parent}: ${row.table} has ${row.count} that point at them`;
  }
  const documents = `SELECT DISTINCT trial FROM requests, json_each(requests.documents) AS served WHERE NOT EXISTS
    (SELECT 1 FROM documents WHERE exchange = served.value ->> 0 AND rank = served.value ->> 1)`;
  for (const trial of sql.db.prepare(documents).pluck().iterate()) {
    yield `Trial ${trial} was served a document that is missing`;
  }
  const answers = `SELECT min(id) FROM exchanges WHERE failure IS NULL GROUP BY question, sample, key
    HAVING max(occurrence) + 1 <> count(*) OR count(DISTINCT occurrence) <> count(*)`;
  for (const exchange of sql.db.prepare(answers).pluck().iterate()) {
    yield `The request of exchange ${exchange} has lost one of its answers`;
  }
}
