import type { Recording } from '../recording.ts';
import { mergeOutcomes, mergeQuestions } from './questions.ts';
import { type JoinedRun, mergeRuns, runsOf } from './runs.ts';
import { mergeTraffic } from './traffic.ts';

/** Adds to `to` whatever it lacks of `sources`, all or nothing, and returns the runs that it joined from shards. */
export function mergeRecordings(sources: readonly Recording[], to: Recording): JoinedRun[] {
  return to.sql.write(() => {
    const runs = sources.flatMap((from) => {
      from.holdSteady();
      mergeQuestions(from, to);
      mergeOutcomes(from, to);
      return runsOf(from, mergeTraffic(from, to));
    });
    return mergeRuns(runs, to);
  });
}
