import type { RunHeader } from '../domain/run.ts';
import { whyInvalid } from '../history/run-validity.ts';
import { withRecording } from '../store/recording.ts';

export interface RunSummary extends Omit<RunHeader, 'study' | 'status'> {
  status: 'complete' | 'invalid' | 'unfinished';
  questions: number;
  trials: number;
  /** `compare` uses it. */
  newest: boolean;
  /** `check` holds its configuration to it. */
  accepted: boolean;
}

export interface RunList {
  schemaVersion: 1;
  /** Oldest first. */
  runs: RunSummary[];
}

export function listRuns(recording: string): Promise<RunList> {
  return withRecording(recording, 'read', ({ runs }) => {
    const [newest, accepted] = [runs.newest(), runs.accepted()];
    const summaries = runs.list().map(({ study: _, ...header }): RunSummary => {
      const run = runs.load(header.id);
      return {
        ...header,
        status: header.status === 'complete' && whyInvalid(run).length > 0 ? 'invalid' : header.status,
        questions: run.citations.size,
        trials: run.trials.length,
        newest: newest.get(header.config)?.id === header.id,
        accepted: accepted.get(header.config)?.id === header.id,
      };
    });
    return { schemaVersion: 1, runs: summaries };
  });
}
