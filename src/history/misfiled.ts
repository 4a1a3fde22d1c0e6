import type { Run } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';
import { assess, isValid } from './assess.ts';
import { sharedState } from './recorded-trials.ts';
import { historyOf } from './series.ts';

/**
 * Trials that share state file searches under each other's questions. Once `run` has recorded those questions properly,
 * whatever else the configuration's last recording filed under them is taken out of their pools.
 */
export function withdrawMisfiled(recording: Recording, run: Run): void {
  const earlier = historyOf(recording, { config: run.config, shard: run.shard }).filter(
    ({ id, command }) => command === 'record' && id !== run.id,
  );
  if (earlier.length === 0 || !isValid(assess(run, run))) return;
  const suspects = new Set<number | null>();
  for (const { id } of earlier.reverse()) {
    const before = recording.runs.load(id);
    if (sharedState(before)) for (const trial of before.trials) suspects.add(trial.id);
    else if (isValid(assess(before, before))) break;
  }
  if (suspects.size === 0) return;
  for (const [question, trials] of groupBy(run.trials, (trial) => trial.question)) {
    const requests = trials.flatMap(({ id }) => recording.trials.requests(id));
    // By its query too, since a widened search is in no trial's requests.
    const wanted = new Set(requests.flatMap(({ exchange, query }) => [exchange, query ?? []].flat()));
    for (const { id, trial, query } of recording.exchanges.ofQuestion(question)) {
      if (suspects.has(trial) && !wanted.has(id) && !wanted.has(query ?? id)) recording.exchanges.markMisfiled(id);
    }
  }
}
