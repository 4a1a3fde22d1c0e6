import type { Exchange } from '../domain/exchange.ts';
import { type Connection, fromJson } from './connection.ts';
import type { ExchangeRow } from './exchanges.ts';

export function fromRow(row: ExchangeRow): Exchange {
  const { id, question, trial, kind, key, sample, occurrence, unreadable, status, provider, query, method, url } = row;
  return {
    id,
    question,
    trial,
    kind,
    key,
    sample,
    occurrence,
    unreadable,
    status,
    provider,
    query,
    method,
    url,
    failure: fromJson(row.failure),
    retried: row.retried === 1,
    responseHash: row.response_body,
    requestHash: row.request_body,
    textsHash: row.document_texts,
    model: fromJson(row.model),
    requestHeaders: JSON.parse(row.request_headers),
    responseHeaders: JSON.parse(row.response_headers),
    capturedAt: row.captured_at,
    durationMs: row.duration_ms,
  };
}

/** The first of a question's exchanges by key, which the index gives without reading the rest. */
export const firstByKey = (most: number): string =>
  `SELECT * FROM exchanges WHERE question = ? AND sample = ? ORDER BY key, id LIMIT ${most}`;

/** Exchanges are only ever appended, so two connections that agree on this see the same ones. */
export function lastChecksum(sql: Connection): unknown {
  return sql.statement('SELECT checksum FROM exchanges ORDER BY id DESC LIMIT 1').pluck().get();
}
