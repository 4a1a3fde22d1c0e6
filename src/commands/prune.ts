import { statSync } from 'node:fs';
import { InputError } from '../domain/errors.ts';
import { historyOf, seriesOf } from '../history/series.ts';
import { groupBy } from '../scoring/group-by.ts';
import { writeNewRecording } from '../store/new-recording.ts';
import { copyWithRuns } from '../store/prune.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { versionOf } from '../store/versions.ts';
import { requireIntact } from './verify.ts';

export interface PruneOptions {
  /** The smaller recording to write. It must not exist. */
  into: string;
  /** How many of each configuration's newest finished runs stay in each evidence mode, beside accepted and labelled ones. 1 by default. */
  keep?: number;
}

export interface Pruning {
  schemaVersion: 1;
  into: string;
  keptRuns: number[];
  droppedRuns: number[];
  bytes: { before: number; after: number };
  evidenceDigest: string;
}

function runsToKeep(recording: Recording, keep: number): number[] {
  const bySeries = groupBy(historyOf(recording), (run) => JSON.stringify(seriesOf(run)));
  const labelled = historyOf(recording).filter(({ id }) => versionOf(recording, id).labels.length > 0);
  const kept = [
    ...labelled,
    ...[...bySeries.values()].flatMap((runs) => runs.slice(-keep)),
    ...recording.runs.accepted().values(),
  ];
  return [...new Set(kept.flatMap(({ id }) => recording.runs.partsOf(id).map(({ run }) => run)))].sort((a, b) => a - b);
}

/** Writes a copy without old runs and the model calls that only they used. The original is left as it is. */
export async function prune(recording: string, { into, keep = 1 }: PruneOptions): Promise<Pruning> {
  if (!Number.isInteger(keep) || keep < 1) throw new InputError(`keep is ${keep}. Give a whole number of 1 or more.`);
  requireIntact(recording);
  return withRecording(recording, 'read', async (source) => {
    const keptRuns = runsToKeep(source, keep);
    const evidenceDigest = await writeNewRecording(into, (copy) => {
      copyWithRuns(source, copy, keptRuns);
      return copy.evidenceDigest();
    });
    const droppedRuns = source.runs.list().flatMap(({ id }) => (keptRuns.includes(id) ? [] : id));
    const bytes = { before: statSync(recording).size, after: statSync(into).size };
    return { schemaVersion: 1, into, keptRuns, droppedRuns, bytes, evidenceDigest };
  });
}
