import type { Run } from '../domain/run.ts';
import type { Recording } from '../store/recording.ts';
import { assess, isValid } from './assess.ts';

/** A shard, a sample, or a side experiment under `--evidence`, is not a run that `check` could repeat. */
function isRepeatable({ command, config, factors, shard, study }: Run): boolean {
  return command === 'import' || (shard === null && study.modes?.[config] === factors.evidence);
}

/** A configuration's first valid run is what `check` holds it to, until `accept` says otherwise. True if there was one. */
export function acceptFirstRuns(recording: Recording, runs: readonly Run[]): boolean {
  const accepted = recording.runs.accepted();
  const firsts = runs.filter(
    (run) => !accepted.has(run.config) && isRepeatable(run) && run.forecasts.length > 0 && isValid(assess(run, run)),
  );
  for (const { id } of firsts) recording.runs.accept(id);
  return firsts.length > 0;
}
