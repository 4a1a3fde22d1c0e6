import type { Recording } from './recording.ts';

/** A question's samples that begin with `prefix`, the newest first. */
export function samplesUnder({ sql }: Recording, question: string, prefix: string): string[] {
  const query = `SELECT sample FROM exchanges WHERE question = ? AND sample BETWEEN ? AND ?
    GROUP BY sample ORDER BY min(captured_at) DESC`;
  return sql.statement(query).pluck().all(question, prefix, `${prefix}~`) as string[];
}
