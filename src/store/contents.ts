import { TOP_UP, type TrafficCount } from '../domain/exchange.ts';
import type { Recording } from './recording.ts';

export interface QuestionCount {
  question: string;
  searches: number;
  /** Distinct by URL. */
  documents: number;
}

export function countTraffic({ sql }: Recording): TrafficCount[] {
  return sql
    .statement(
      `SELECT kind, provider, count(*) AS exchanges, count(failure) AS failed,
              min(captured_at) AS firstAt, max(captured_at) AS lastAt
       FROM exchanges GROUP BY kind, provider ORDER BY kind = 'model', count(*) DESC, kind, provider`,
    )
    .all() as TrafficCount[];
}

export function countByQuestion({ sql }: Recording): QuestionCount[] {
  return sql
    .statement(
      `SELECT question, count(DISTINCT CASE kind WHEN 'search' THEN id END) AS searches, count(DISTINCT documents.url) AS documents
       FROM exchanges LEFT JOIN documents ON exchange = id WHERE sample IN ('', '${TOP_UP}') GROUP BY question`,
    )
    .all() as QuestionCount[];
}

/** The trials in which a guard flagged or blocked something, oldest first. */
export function flaggedTrials({ sql }: Recording): number[] {
  return sql
    .statement("SELECT DISTINCT trial FROM decisions WHERE outcome <> 'allow' ORDER BY trial")
    .pluck()
    .all() as number[];
}

/** For each trial of `trials`, the configurations whose runs hold it. */
export function configsOfTrials({ sql }: Recording, trials: number[]): Map<number, string[]> {
  const rows = sql
    .statement(
      `SELECT trial, json_group_array(DISTINCT config) AS configs FROM run_trials JOIN runs ON run = id
       WHERE trial IN (SELECT value FROM json_each(?)) GROUP BY trial`,
    )
    .all(JSON.stringify(trials)) as { trial: number; configs: string }[];
  return new Map(rows.map(({ trial, configs }) => [trial, JSON.parse(configs)]));
}

/** By question, a run's trials and the day's run that holds them, which spares a reader of a few questions from loading the whole run. */
export function trialsByQuestion({ sql, runs }: Recording, id: number): Map<string, { run: number; trials: number[] }> {
  const query = sql
    .statement(
      'SELECT question, json_group_array(id) FROM run_trials JOIN trials ON trial = id WHERE run = ? GROUP BY question',
    )
    .raw();
  const entries = runs
    .partsOf(id)
    .flatMap(({ run, questions }) =>
      (query.all(run) as [string, string][])
        .filter(([question]) => questions?.has(question) ?? true)
        .map(([question, ids]) => [question, { run, trials: JSON.parse(ids) }] as const),
    );
  return new Map(entries);
}

/** What a cumulative study holds in all. */
export function countStudy({
  sql,
}: Recording): Record<'questions' | 'occasions' | 'days' | 'searches' | 'modelCalls', number> {
  const query = `SELECT * FROM
    (SELECT count(*) - count(fields ->> 'occasionOf') AS questions, count(*) AS occasions,
       count(DISTINCT substr(recorded_as_of, 1, 10)) AS days FROM questions),
    (SELECT count(*) FILTER (WHERE kind = 'search') AS searches, count(*) FILTER (WHERE kind = 'model') AS modelCalls
       FROM exchanges WHERE failure IS NULL)`;
  return sql.statement(query).get() as ReturnType<typeof countStudy>;
}
