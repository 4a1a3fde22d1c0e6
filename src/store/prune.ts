import type { Row, Value } from './connection.ts';
import { copyAddedRows } from './copy-added-rows.ts';
import { rebaseStudy } from './rebase-study.ts';
import type { Recording } from './recording.ts';
import { copyBody, streamRows } from './rows.ts';

/**
 * Model calls go only if a finished run used them and no kept run does, so imported calls and those of a run that is
 * still to be resumed stay. All answers to one request stay or go together, since each is found by its occurrence.
 */
const KEPT = `WITH
  kept_runs AS (SELECT value FROM json_each(?)),
  uses AS (SELECT run, trial FROM run_trials UNION ALL SELECT run, trial FROM judgements),
  kept_trials AS (SELECT trial FROM uses WHERE run IN kept_runs),
  spent_calls AS MATERIALIZED (
    SELECT question, sample, key FROM exchanges JOIN requests ON exchange = id JOIN uses ON uses.trial = requests.trial
    WHERE exchanges.kind = 'model' GROUP BY question, sample, key HAVING NOT max(run IN kept_runs)),
  spent_ids AS MATERIALIZED (SELECT id FROM spent_calls JOIN exchanges USING (question, sample, key)),
  kept_exchanges AS (SELECT id, trial FROM exchanges WHERE id NOT IN spent_ids)`;

/** Each table after those that it points at, with the rows that stay. */
const TABLES: Record<string, string> = {
  questions: 'true',
  outcomes: 'true',
  trials: 'id IN kept_trials OR id IN (SELECT trial FROM kept_exchanges)',
  exchanges: 'id NOT IN spent_ids',
  documents: 'true',
  requests: 'trial IN kept_trials',
  decisions: 'trial IN kept_trials',
  runs: 'id IN kept_runs',
  run_trials: 'run IN kept_runs',
  citations: 'run IN kept_runs',
  forecasts: 'run IN kept_runs',
  acceptances: 'run IN kept_runs',
};

const BODY_COLUMNS = ['response_body', 'request_body', 'document_texts', 'text'];

/** Copies all questions, outcomes and evidence into an empty recording, with only `runs` and what they need. */
export function copyWithRuns(from: Recording, to: Recording, runs: readonly number[]): void {
  from.holdSteady();
  to.sql.write(() => {
    for (const [table, kept] of Object.entries(TABLES)) {
      for (const row of streamRows<Row>(
        from.sql,
        `${KEPT} SELECT * FROM ${table} WHERE ${kept}`,
        JSON.stringify(runs),
      )) {
        for (const column of BODY_COLUMNS) copyBody(from.sql, to.sql, row[column]);
        if (table === 'runs') row.study = rebaseStudy(String(row.study), from.path, to.path);
        to.sql.put(table, row);
      }
    }
    const isKept = (table: string, id: Value): unknown =>
      to.sql.statement(`SELECT 1 FROM ${table} WHERE id = ?`).get(id);
    copyAddedRows(from.sql, to.sql, (table, id) => (isKept(table, id) ? id : undefined));
  });
}
