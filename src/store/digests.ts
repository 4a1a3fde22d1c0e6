import { TOP_UP } from '../domain/exchange.ts';
import { sha256 } from '../domain/hash.ts';
import type { Connection } from './connection.ts';

/** What a question with no evidence is cited by. */
const EMPTY_DIGEST: string = sha256('');

/** SHA-256 over one line an answer, `key occurrence status body-hash`, sorted. Times and failures play no part. */
export function questionDigest(sql: Connection, question: string, sample = ''): string {
  const lines = sql
    .statement(
      `SELECT key || ' ' || occurrence || ' ' || status || ' ' || response_body || char(10) FROM exchanges
       WHERE question = ? AND sample = ? AND kind <> 'token' AND failure IS NULL ORDER BY key, occurrence`,
    )
    .pluck()
    .all(question, sample);
  return sha256(lines.join(''));
}

/**
 * SHA-256 over one line for each question that has evidence, `"id" digest`, in the byte order of the ids. A question
 * that was topped up has a second line, `"id" top-up digest`.
 */
export function evidenceDigest(sql: Connection, digestOf: (question: string) => string): string {
  const groups = sql
    .statement("SELECT DISTINCT question, sample FROM exchanges WHERE sample IN ('', ?) ORDER BY question, sample")
    .raw()
    .all(TOP_UP) as [string, string][];
  const lines = groups.map(([question, sample]) => {
    const digest = sample ? questionDigest(sql, question, sample) : digestOf(question);
    return digest === EMPTY_DIGEST ? '' : `${JSON.stringify(question)} ${sample && `${sample} `}${digest}\n`;
  });
  return sha256(lines.join(''));
}
