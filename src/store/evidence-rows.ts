import type { Connection } from './connection.ts';
import type { ExchangeRow } from './exchanges.ts';

/** The first of a question's exchanges by key, which the index gives without reading the rest. */
export function rowsByKey(sql: Connection, question: string, sample: string, most: number): ExchangeRow[] {
  const query = `SELECT * FROM exchanges WHERE question = ? AND sample = ? ORDER BY key, id LIMIT ${most}`;
  return sql.rows(query, question, sample);
}

/** Exchanges are only ever appended, so two connections that agree on this see the same ones. */
export function lastChecksum(sql: Connection): unknown {
  return sql.statement('SELECT checksum FROM exchanges ORDER BY id DESC LIMIT 1').pluck().get();
}
