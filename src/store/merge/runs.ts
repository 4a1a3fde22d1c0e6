import { isSample } from '../../domain/run.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Row } from '../connection.ts';
import { rebaseStudy } from '../rebase-study.ts';
import type { Recording } from '../recording.ts';
import type { RunRow } from '../runs.ts';
import { RUNS_IN_ORDER } from '../runs.ts';
import { byStart, chooseShards, type SourceRun } from './shards.ts';
import { fingerprint, type NewIds } from './traffic.ts';

export interface JoinedRun {
  run: number;
  config: string;
  shards: number;
}

/** A study's path to its scenario depends on where the file lies, so it is no part of a run's identity. */
const printOf = (row: RunRow): string => fingerprint({ ...row, study: '' });

/** A sample is part of nothing, and is copied as it is. */
const isShard = (row: RunRow): boolean => row.shard !== null && !isSample(row);

export function runsOf(recording: Recording, trials?: NewIds): SourceRun[] {
  const rows = recording.sql.rows<RunRow>(RUNS_IN_ORDER);
  return rows.map((row) => ({ row, print: printOf(row), recording, trials }));
}

function copyRun(row: RunRow, parts: SourceRun[], to: Recording): number {
  const run = to.sql.nextId('runs');
  to.sql.put('runs', { ...row, id: run, study: rebaseStudy(row.study, parts[0]?.recording.path ?? to.path, to.path) });
  for (const { row, recording, trials } of parts) {
    for (const table of ['run_trials', 'citations', 'forecasts']) {
      for (const entry of recording.sql.rows<Row>(`SELECT * FROM ${table} WHERE run = ?`, row.id)) {
        to.sql.put(table, { ...entry, run, trial: trials?.get(entry.trial) ?? entry.trial });
      }
    }
  }
  return run;
}

function wholeOf(parts: SourceRun[]): RunRow {
  const rows = parts.map(({ row }) => row);
  const problems = new Set(rows.flatMap((row) => JSON.parse(row.problems).map((one: unknown) => JSON.stringify(one))));
  const [started_at = ''] = rows.map((row) => row.started_at).sort();
  const [finished_at = null] = rows
    .map((row) => row.finished_at)
    .sort()
    .slice(-1);
  return { ...(rows[0] as RunRow), shard: null, problems: `[${[...problems].join()}]`, started_at, finished_at };
}

function mergeAcceptances(sources: SourceRun[], ids: Map<string, number>, to: Recording): void {
  const ofRun = 'SELECT * FROM acceptances WHERE run = ?';
  const all = sources.flatMap(({ row, print, recording }) => {
    const run = row.shard === null ? ids.get(print) : undefined;
    return run === undefined ? [] : recording.sql.rows<{ at: string }>(ofRun, row.id).map(({ at }) => ({ run, at }));
  });
  const configs = new Map(to.runs.list().map(({ id, config }) => [id, config]));
  const latest = new Map(
    to.sql
      .rows<{ run: number; at: string }>('SELECT * FROM acceptances ORDER BY id')
      .map(({ run, at }) => [configs.get(run), at]),
  );
  // The last acceptance rules, so an older one must not be appended after it.
  for (const { run, at } of all.sort((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
    if (at <= (latest.get(configs.get(run)) ?? '')) continue;
    to.runs.accept(run, at);
    latest.set(configs.get(run), at);
  }
}

/**
 * Adds the whole runs that `to` lacks, oldest first, and one for each configuration that was run in shards. `runIds`
 * says where each recording's runs went: a shard's, into the whole.
 */
export function mergeRuns(
  sources: SourceRun[],
  to: Recording,
  { joinsShards }: { joinsShards: boolean },
): { joined: JoinedRun[]; runIds: Map<Recording, NewIds> } {
  const own = runsOf(to);
  const ids = new Map(own.map(({ print, row }) => [print, row.id]));
  const all = [...own, ...sources];
  const isToJoin = ({ row }: SourceRun): boolean => joinsShards && isShard(row);
  const whole = sources.filter((run) => !isToJoin(run) && run.row.status === 'complete');
  const additions = whole.map((run) => ({ row: run.row, parts: [run] }));
  for (const [config, shards] of groupBy(all.filter(isToJoin), ({ row }) => row.config)) {
    // Shards in the shared past, which a whole run has since replaced, are not this merge's business.
    const isPast = (run: SourceRun): boolean =>
      all.some(
        (later) =>
          later.recording === run.recording &&
          all.indexOf(later) > all.indexOf(run) &&
          later.row.config === config &&
          later.row.shard === null &&
          later.row.status === 'complete',
      );
    const current = shards.filter((run) => !isPast(run));
    if (current.length === 0) continue;
    const parts = chooseShards(current);
    additions.push({ row: wholeOf(parts), parts });
  }
  const joined: JoinedRun[] = [];
  const runIds = new Map<Recording, NewIds>();
  for (const { row, parts } of additions.sort(byStart)) {
    const known = ids.get(printOf(row));
    const run = known ?? copyRun(row, parts, to);
    ids.set(printOf(row), run);
    for (const { recording, row } of parts)
      runIds.set(recording, (runIds.get(recording) ?? new Map()).set(row.id, run));
    if (known === undefined && parts.some(isToJoin)) joined.push({ run, config: row.config, shards: parts.length });
  }
  mergeAcceptances(sources, ids, to);
  return { joined, runIds };
}
