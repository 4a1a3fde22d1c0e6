import type { DocumentRef } from '../../domain/trial.ts';
import type { ExchangeRow } from '../exchanges.ts';
import type { QuestionRow } from '../questions.ts';
import type { Recording } from '../recording.ts';
import { streamRows } from '../rows.ts';
import type { TrialRow } from '../trials.ts';
import { fingerprint, type Overlap, sameAnswer, twinOf } from './traffic.ts';

export const NO_OVERLAP: Overlap = { questions: new Set(), exchanges: new Set(), trials: new Set() };

/** What a question's trials were given: each answer to a search or fetch, and the times that they were told. */
function factsOf({ sql }: Recording, { id, fields, recorded_as_of }: QuestionRow): Set<unknown> {
  const answers = `SELECT key || occurrence || ' ' || status || response_body FROM exchanges
    WHERE question = ? AND sample = '' AND kind <> 'token' AND failure IS NULL`;
  const clock = "SELECT 'clock ' || at FROM question_clocks WHERE question = ?";
  const facts = [answers, clock].flatMap((query) => sql.statement(query).pluck().all(id));
  return new Set([...facts, JSON.parse(fields).asOf === undefined ? recorded_as_of : 'a stated asOf']);
}

/** Pooling two recordings of a question would change what the runs of both were served. */
function recordedByBoth(from: Recording, to: Recording): Set<string> {
  const tried =
    'SELECT * FROM questions WHERE id IN (SELECT question FROM trials UNION SELECT question FROM exchanges)';
  const known = new Map(to.sql.rows<QuestionRow>(tried).map((row) => [row.id, row]));
  const hasMore = (facts: Set<unknown>, others: Set<unknown>): boolean => [...facts].some((one) => !others.has(one));
  const contested = from.sql.rows<QuestionRow>(tried).filter((row) => {
    const own = known.get(row.id);
    if (!own) return false;
    const [ours, theirs] = [factsOf(to, own), factsOf(from, row)];
    return hasMore(ours, theirs) && hasMore(theirs, ours);
  });
  return new Set(contested.map(({ id }) => id));
}

/** The work in `from` that `to` has also done, with another result. */
export function findOverlap(from: Recording, to: Recording): Overlap {
  const questions = recordedByBoth(from, to);
  const exchanges = new Set<unknown>();
  for (const row of streamRows<ExchangeRow>(from.sql, 'SELECT * FROM exchanges')) {
    const twin = twinOf(row, to);
    if (twin ? !sameAnswer(row, twin) : row.sample === '' && questions.has(row.question)) exchanges.add(row.id);
  }
  const shared = new Set<string>();
  for (const row of streamRows(to.sql, 'SELECT * FROM trials')) shared.add(fingerprint(row));
  const wasServedOne = (served: { exchange: number | null; documents: DocumentRef[] | null }): boolean =>
    exchanges.has(served.exchange) || (served.documents ?? []).some(([exchange]) => exchanges.has(exchange));
  const trials = new Set<unknown>();
  for (const row of streamRows<TrialRow>(from.sql, 'SELECT * FROM trials')) {
    if (shared.has(fingerprint(row))) continue;
    if (questions.has(row.question) || from.trials.requests(row.id).some(wasServedOne)) trials.add(row.id);
  }
  return { questions, exchanges, trials };
}
