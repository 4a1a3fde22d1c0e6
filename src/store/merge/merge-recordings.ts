import { copyAddedRows } from '../copy-added-rows.ts';
import type { Recording } from '../recording.ts';
import { mergeOutcomes, mergeQuestions } from './questions.ts';
import { type JoinedRun, mergeRuns, runsOf } from './runs.ts';
import { mergeTraffic, type NewIds } from './traffic.ts';

/** Adds to `to` whatever it lacks of `sources`, all or nothing, and returns the runs that it joined from shards. */
export function mergeRecordings(sources: readonly Recording[], to: Recording): JoinedRun[] {
  return to.sql.write(() => {
    const merged = sources.map((from) => {
      from.holdSteady();
      mergeQuestions(from, to);
      mergeOutcomes(from, to);
      return { from, ...mergeTraffic(from, to) };
    });
    const { joined, runIds } = mergeRuns(
      merged.flatMap(({ from, trials }) => runsOf(from, trials)),
      to,
    );
    for (const { from, trials, exchanges } of merged) {
      // An entry of `outcomes` has no twin to find: `mergeOutcomes` has added the new ones whole.
      const ids: Record<string, NewIds | undefined> = { trials, exchanges, runs: runIds.get(from) };
      copyAddedRows(from.sql, to.sql, (table, id) => (table === 'questions' ? id : ids[table]?.get(id)));
    }
    // Shards that `to` held itself have become part of a whole run too.
    const ownShards = runIds.get(to);
    if (ownShards) copyAddedRows(to.sql, to.sql, (table, id) => (table === 'runs' ? ownShards.get(id) : id));
    return joined;
  });
}
