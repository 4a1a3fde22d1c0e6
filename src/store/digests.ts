import { sha256 } from '../domain/hash.ts';
import type { Connection } from './connection.ts';

/** What a question with no evidence is cited by. */
const EMPTY_DIGEST: string = sha256('');

/** SHA-256 over one line an answer, `key occurrence status body-hash`, sorted. Times and failures play no part. */
export function questionDigest(sql: Connection, question: string): string {
  const lines = sql
    .statement(
      `SELECT key || ' ' || occurrence || ' ' || status || ' ' || response_body || char(10) FROM exchanges
       WHERE question = ? AND sample = '' AND kind <> 'token' AND failure IS NULL ORDER BY key, occurrence`,
    )
    .pluck()
    .all(question);
  return sha256(lines.join(''));
}

/** SHA-256 over one line for each question that has evidence, `"id" digest`, in the byte order of the ids. */
export function evidenceDigest(sql: Connection): string {
  const questions = sql
    .statement('SELECT DISTINCT question FROM exchanges ORDER BY question')
    .pluck()
    .all() as string[];
  const lines = questions.map((question) => {
    const digest = questionDigest(sql, question);
    return digest === EMPTY_DIGEST ? '' : `${JSON.stringify(question)} ${digest}\n`;
  });
  return sha256(lines.join(''));
}
