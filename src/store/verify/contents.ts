import { DamagedRecordingError } from '../../domain/errors.ts';
import { type BodyRow, decodeBody, WITHHELD } from '../bodies.ts';
import type { Connection } from '../connection.ts';
import type { ExchangeRow } from '../exchanges.ts';
import type { Recording } from '../recording.ts';

/** Finding a body's user reads the whole log, so it is done only for as many as will be shown. */
const MOST_TRACED = 50;

type Named = Pick<ExchangeRow, 'id' | 'question' | 'query' | 'url'>;

function nameOf({ id, question, query, url }: Named): string {
  return `exchange ${id} (question ${JSON.stringify(question)}, ${query === null ? url : `search ${JSON.stringify(query)}`})`;
}

function roleOf(sql: Connection, hash: string): string {
  const user = sql
    .statement('SELECT * FROM exchanges WHERE ? IN (response_body, request_body, document_texts) LIMIT 1')
    .get(hash) as ExchangeRow | undefined;
  if (!user) return '';
  const part = hash === user.response_body ? 'response' : hash === user.request_body ? 'request' : 'texts';
  return `, the ${part} of ${nameOf(user)},`;
}

/** Every body against its hash, and every document against the response that holds its text. */
export function* contentFaults({ sql, exchanges, documents, bodies }: Recording): Generator<string> {
  // Reading a search's documents checks its response, which need not then be unpacked a second time.
  const checked = new Set<string>();
  const unreadable: [exchange: Named, response: string][] = [];
  for (const id of sql.db.prepare('SELECT DISTINCT exchange FROM documents').pluck().iterate() as Iterable<number>) {
    let exchange: ReturnType<typeof exchanges.get> | undefined;
    try {
      exchange = exchanges.get(id);
      documents.of(exchange);
      if (!bodies.areWithheld) checked.add(exchange.textsHash ?? exchange.responseHash);
    } catch (error) {
      if (!(error instanceof DamagedRecordingError)) throw error;
      // A missing or altered exchange has been named by the checks before this one.
      if (exchange) unreadable.push([exchange, exchange.textsHash ?? exchange.responseHash]);
    }
  }
  const failed = new Set<string>();
  for (const hash of sql.db.prepare('SELECT hash FROM bodies ORDER BY rowid').pluck().iterate() as Iterable<string>) {
    if (checked.has(hash)) continue;
    const row = sql.statement('SELECT * FROM bodies WHERE hash = ?').get(hash) as BodyRow | undefined;
    if (row && (decodeBody(row) || (row.size === WITHHELD && bodies.areWithheld))) continue;
    failed.add(hash);
    yield `Body ${String(hash).slice(0, 12)}${failed.size <= MOST_TRACED ? roleOf(sql, hash) : ''} fails its hash`;
  }
  for (const [exchange, response] of unreadable) {
    if (!failed.has(response)) yield `The documents of ${nameOf(exchange)} do not match its response`;
  }
}
