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

/** A run's trial ids by question, which spares a reader of a few questions from loading the whole run. */
export function trialsByQuestion({ sql }: Recording, run: number): Map<string, number[]> {
  const rows = sql
    .statement(
      'SELECT question, json_group_array(id) FROM run_trials JOIN trials ON trial = id WHERE run = ? GROUP BY question',
    )
    .raw()
    .all(run) as [string, string][];
  return new Map(rows.map(([question, ids]) => [question, JSON.parse(ids)]));
}
