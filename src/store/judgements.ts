import { type Judgement, judgementKey } from '../domain/scorer.ts';
import type { Connection } from './connection.ts';
import { damaged } from './sqlite.ts';
import type { Trials } from './trials.ts';

/** A run may be scored again at any time, which adds rows and changes none. */
export function addJudgements({ sql }: { sql: Connection }, run: number, judgements: readonly Judgement[]): void {
  sql.write(() => {
    for (const { scorer, subject, trial } of judgements)
      sql.put('judgements', { run, trial: trial.id, scorer, subject });
  });
}

export function isJudged({ sql }: { sql: Connection }, run: number): boolean {
  return sql.rows('SELECT * FROM judgements WHERE run = ? LIMIT 1', run).length > 0;
}

/** Each scorer's latest word on each answer. */
export function judgementsOf(sql: Connection, trials: Trials, run: number): Judgement[] {
  const rows = sql.rows<{ trial: number; scorer: string; subject: string }>(
    'SELECT * FROM judgements WHERE run = ?',
    run,
  );
  const all = rows.map(({ scorer, subject, trial: id }) => {
    const trial = trials.get(id);
    if (!trial) throw damaged(sql.path, `run ${run} has lost the trial of a scorer`);
    return { scorer, subject, trial };
  });
  all.sort((a, b) => a.trial.startedAt.localeCompare(b.trial.startedAt) || a.trial.id - b.trial.id);
  return [...new Map(all.map((one) => [judgementKey(one), one])).values()];
}
