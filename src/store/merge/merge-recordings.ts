import { copyAddedRows } from '../copy-added-rows.ts';
import type { Recording } from '../recording.ts';
import { refuseDroppedDays, refuseOtherDays } from './lost-days.ts';
import { findOverlap, NO_OVERLAP } from './overlap.ts';
import { mergeOutcomes, mergeQuestions } from './questions.ts';
import { type JoinedRun, mergeRuns, runsOf } from './runs.ts';
import type { SourceRun } from './shards.ts';
import { mergeTraffic, type NewIds, type Overlap } from './traffic.ts';

export interface MergedRuns {
  /** The whole runs that were made from shards. */
  joined: JoinedRun[];
  /** Under `ours`, the runs that rest on answers which gave way. */
  leftOut: { config: string; accepted: boolean }[];
}

function restsOn({ trials }: Overlap, { recording, row }: SourceRun): boolean {
  const own = recording.sql.statement('SELECT trial FROM run_trials WHERE run = ?').pluck().all(row.id);
  return own.some((trial) => trials.has(trial));
}

/** Adds to `to` whatever it lacks of `sources`, all or nothing. Work that both did is a conflict, unless `ours` keeps that of `to`. */
export function mergeRecordings(sources: readonly Recording[], to: Recording, ours = false): MergedRuns {
  return to.sql.write(() => {
    const merged = sources.map((from) => {
      from.holdSteady();
      if (ours) refuseOtherDays(from, to);
      const overlap = ours ? findOverlap(from, to) : NO_OVERLAP;
      mergeQuestions(from, to, ours ? overlap.questions : undefined);
      mergeOutcomes(from, to);
      return { from, overlap, ...mergeTraffic(from, to, overlap) };
    });
    const kept: SourceRun[] = [];
    const leftOut: MergedRuns['leftOut'] = [];
    for (const { from, trials, overlap } of merged) {
      const accepted = from.runs.accepted();
      for (const run of runsOf(from, trials)) {
        const { config, id } = run.row;
        if (restsOn(overlap, run)) leftOut.push({ config, accepted: accepted.get(config)?.id === id });
        else kept.push(run);
      }
    }
    const { joined, runIds } = mergeRuns(kept, to, { joinsShards: !ours });
    if (ours) for (const from of sources) refuseDroppedDays(from, to);
    for (const { from, trials, exchanges, overlap } of merged) {
      // An entry of `outcomes` has no twin to find: `mergeOutcomes` has added the new ones whole.
      const ids: Record<string, NewIds | undefined> = { trials, exchanges, runs: runIds.get(from) };
      copyAddedRows(from.sql, to.sql, (table, id, child) => {
        if (table === 'questions') return id;
        return child === 'judgements' && table === 'trials' && overlap.trials.has(id) ? undefined : ids[table]?.get(id);
      });
    }
    // Shards that `to` held itself have become part of a whole run too.
    const ownShards = runIds.get(to);
    if (ownShards) copyAddedRows(to.sql, to.sql, (table, id) => (table === 'runs' ? ownShards.get(id) : id));
    return { joined, leftOut };
  });
}
