import type { Commit } from '../domain/run.ts';
import type { Recording } from './recording.ts';

export interface Version {
  labels: string[];
  /** Null where the run was not made in a Git repository. */
  commit: Commit | null;
}

export function versionOf({ sql }: Recording, run: number): Version {
  const labels = sql.rows<{ label: string }>('SELECT * FROM run_labels WHERE run = ? ORDER BY label', run);
  const [row] = sql.rows<{ hash: string; dirty: number }>('SELECT * FROM run_commits WHERE run = ?', run);
  return { labels: labels.map(({ label }) => label), commit: row ? { hash: row.hash, dirty: row.dirty === 1 } : null };
}

/** Writes nothing for a run that has the label already. */
export function addLabel(recording: Recording, run: number, label: string): void {
  if (versionOf(recording, run).labels.includes(label)) return;
  recording.sql.write(() => recording.sql.put('run_labels', { run, label }));
}

export function addCommit({ sql }: Recording, run: number, { hash, dirty }: Commit): void {
  sql.write(() => sql.put('run_commits', { run, hash, dirty: Number(dirty) }));
}
