import { existsSync, realpathSync } from 'node:fs';
import { InputError } from '../domain/errors.ts';
import { acceptFirstRuns } from '../history/accept-first.ts';
import { type MergedRuns, mergeRecordings } from '../store/merge/merge-recordings.ts';
import { writeNewRecording } from '../store/new-recording.ts';
import { Recording, withRecording } from '../store/recording.ts';
import { countRows } from '../store/rows.ts';
import { requireIntact } from './verify.ts';

export interface MergeOptions {
  /** The recording to add to, which is made if there is none. */
  into: string;
  /** For two branches of one recording: where both did the same work, the answers in `into` stay. */
  ours?: boolean | undefined;
}

export interface Merger extends MergedRuns {
  schemaVersion: 1;
  into: string;
  added: Record<'questions' | 'exchanges' | 'runs', number>;
  evidenceDigest: string;
}

function addAll(sources: Recording[], target: Recording, ours?: boolean): Omit<Merger, 'schemaVersion' | 'into'> {
  for (const { bodies } of [...sources, target]) bodies.requireText();
  const count = (table: string): number => countRows(target.sql, table);
  const [questions, exchanges, runs] = [count('questions'), count('exchanges'), count('runs')];
  const { joined, leftOut } = mergeRecordings(sources, target, ours);
  acceptFirstRuns(
    target,
    joined.map(({ run }) => target.runs.load(run)),
  );
  const added = {
    questions: count('questions') - questions,
    exchanges: count('exchanges') - exchanges,
    runs: count('runs') - runs,
  };
  return { added, joined, leftOut, evidenceDigest: target.evidenceDigest() };
}

/** Joins recordings, and their shard runs into whole runs. What they share is kept once. On a conflict nothing is written. */
export async function merge(recordings: readonly string[], { into, ours }: MergeOptions): Promise<Merger> {
  if (recordings.length === 0) throw new InputError('There is nothing to merge. Give at least one recording.');
  const exists = existsSync(into);
  for (const path of new Set(exists ? [...recordings, into] : recordings)) requireIntact(path);
  const seen = new Set(exists ? [realpathSync(into)] : []);
  const sources: Recording[] = [];
  try {
    for (const path of recordings) {
      if (!seen.has(realpathSync(path))) sources.push(new Recording(path, 'read'));
      seen.add(realpathSync(path));
    }
    const fill = (target: Recording): ReturnType<typeof addAll> => addAll(sources, target, ours);
    return {
      schemaVersion: 1,
      into,
      ...(await (exists ? withRecording(into, 'write', fill) : writeNewRecording(into, fill))),
    };
  } finally {
    for (const source of sources) source.close();
  }
}
