import { type Exchange, RECHECK, TOP_UP } from '../domain/exchange.ts';
import type { Recording } from './recording.ts';

export function hasTopUps({ sql }: Recording): boolean {
  const query = 'SELECT 1 FROM exchanges INDEXED BY exchanges_by_request WHERE sample = ? LIMIT 1';
  return sql.statement(query).get(TOP_UP) !== undefined;
}

/** By run: when the latest topped-up answer that it was served had been captured. */
export function lastTopUpsServed({ sql }: Recording): Map<number, string> {
  const query = `SELECT run, max(captured_at) FROM run_trials JOIN requests USING (trial)
    JOIN exchanges ON id = exchange WHERE sample = ? GROUP BY run`;
  return new Map(sql.statement(query).raw().all(TOP_UP) as [number, string][]);
}

/** The rechecks that were answered between two times. */
export function rechecksBetween({ sql, exchanges }: Recording, from: Date, to: Date): Exchange[] {
  const query = 'SELECT id FROM exchanges WHERE sample = ? AND failure IS NULL AND captured_at BETWEEN ? AND ?';
  const ids = sql.statement(query).pluck().all(RECHECK, from.toISOString(), to.toISOString()) as number[];
  return ids.map((id) => exchanges.get(id));
}

/** The questions that have been topped up, or whose evidence was captured over more than `hours`. */
export function questionsCapturedApart({ sql }: Recording, hours: number): Set<string> {
  const query = `SELECT question FROM exchanges WHERE sample IN ('', ?) GROUP BY question
    HAVING max(sample) <> '' OR 24 * (julianday(max(captured_at)) - julianday(min(captured_at))) > ?`;
  return new Set(sql.statement(query).pluck().all(TOP_UP, hours) as string[]);
}
