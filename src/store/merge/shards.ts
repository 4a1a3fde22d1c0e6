import { InputError } from '../../domain/errors.ts';
import { canonicalJson, sameJson } from '../../domain/json.ts';
import { series } from '../../domain/phrasing.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Recording } from '../recording.ts';
import type { RunRow } from '../runs.ts';
import type { NewIds } from './traffic.ts';

/** A run in one of the recordings being merged. */
export interface SourceRun {
  row: RunRow;
  print: string;
  recording: Recording;
  /** Absent for a run of the recording merged into, whose trials keep their ids. */
  trials?: NewIds;
}

const refuse = (what: string, fix: string): InputError => new InputError(`${what}. Nothing was merged. ${fix}`);
export const byStart = (a: { row: RunRow }, b: { row: RunRow }): number =>
  Date.parse(a.row.started_at) - Date.parse(b.row.started_at);
const nameOf = ({ row, recording }: SourceRun): string => `shard ${row.shard} of "${row.config}" in ${recording.path}`;

function settingsOf({ row }: SourceRun): Record<string, unknown> {
  const { repeats, generation, code } = row;
  const { leakage, clock = 'real' } = JSON.parse(row.study);
  return {
    ...JSON.parse(row.factors),
    repeats,
    leakage,
    clock,
    'generation of samples': generation,
    'pipeline code': code,
  };
}

/** The last run of one shard. An earlier one is history if the last one's file holds it too, and otherwise a rival. */
function lastOf(runs: SourceRun[]): SourceRun | undefined {
  const lasts = [...groupBy(runs, (run) => run.recording).values()].flatMap((own) => own.slice(-1));
  const last = lasts.sort(byStart).at(-1);
  if (!last) return undefined;
  if (last.row.status !== 'complete')
    throw refuse(`The ${nameOf(last)} is unfinished`, 'Run its command again to resume it.');
  const forecastsOf = ({ recording, row }: SourceRun): string => canonicalJson(recording.runs.load(row.id).forecasts);
  const rival = lasts.find(
    (run) =>
      run.trials &&
      !runs.some(({ print, recording }) => print === run.print && recording === last.recording) &&
      forecastsOf(run) !== forecastsOf(last),
  );
  if (rival)
    throw refuse(
      `The ${nameOf(last)} conflicts with the same shard in ${rival.recording.path}`,
      'Leave one of them out.',
    );
  return last;
}

function checkAlike(parts: SourceRun[]): void {
  const [first] = parts;
  const owners = new Map<unknown, SourceRun>();
  for (const part of parts) {
    const [ours, theirs] = [settingsOf(first ?? part), settingsOf(part)];
    const setting = Object.keys(ours).find((name) => !sameJson(ours[name], theirs[name]));
    if (first && setting) {
      const what = `The ${nameOf(part)} conflicts with ${nameOf(first)}: they differ in ${setting}`;
      throw refuse(what, 'Run every shard from the same scenario.');
    }
    const cited = part.recording.sql.statement('SELECT question FROM citations WHERE run = ?').pluck().all(part.row.id);
    for (const question of cited) {
      const owner = owners.get(question);
      if (owner) {
        const what = `The ${nameOf(part)} conflicts with ${nameOf(owner)}: both ran question ${JSON.stringify(question)}`;
        throw refuse(what, 'Run every shard on the same questions.');
      }
      owners.set(question, part);
    }
  }
}

/** Of one configuration's shard runs, the newest of each shard. They must make one whole run, with none missing. */
export function chooseShards(runs: SourceRun[]): SourceRun[] {
  const newest = runs.toSorted(byStart).at(-1);
  const total = Number(newest?.row.shard?.split('/')[1]);
  const byShard = groupBy(runs, ({ row }) => row.shard?.split('/').map(Number).join('/'));
  const parts: SourceRun[] = [];
  const missing: string[] = [];
  for (let index = 1; index <= total && missing.length < 12; index++) {
    const part = lastOf(byShard.get(`${index}/${total}`) ?? []);
    if (part) parts.push(part);
    else missing.push(`${index}/${total}`);
  }
  if (missing.length > 0) {
    const what = `"${newest?.row.config}" is missing ${missing.length > 1 ? 'shards' : 'shard'} ${series(missing)}`;
    throw refuse(what, 'Give the recording of every shard in one command.');
  }
  checkAlike(parts);
  return parts;
}
