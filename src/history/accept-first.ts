import type { Run } from '../domain/run.ts';
import type { Recording } from '../store/recording.ts';
import { assess, isValid } from './assess.ts';

/** A shard, a sample, or a side experiment under `--evidence`, is not a run that `check` could repeat. */
function isRepeatable({ command, config, factors, shard, study }: Run): boolean {
  return command === 'import' || (shard === null && study.modes?.[config] === factors.evidence);
}

/** A configuration's first valid run is what `check` holds it to, until `accept` says otherwise. */
export function acceptFirstRuns(recording: Recording, runs: readonly Run[]): void {
  const accepted = recording.runs.accepted();
  for (const run of runs) {
    if (!accepted.has(run.config) && isRepeatable(run) && run.forecasts.length > 0 && isValid(assess(run, run)))
      recording.runs.accept(run.id);
  }
}
