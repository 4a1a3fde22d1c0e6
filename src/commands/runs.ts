import type { RunHeader } from '../domain/run.ts';
import { assess, isValid } from '../history/assess.ts';
import { latestOfEach } from '../history/series.ts';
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
  return withRecording(recording, 'read', (opened) => {
    const { runs } = opened;
    const [newest, accepted] = [latestOfEach(opened), runs.accepted()];
    const summaries = runs.list().map(({ study: _, ...header }): RunSummary => {
      const run = runs.load(header.id);
      return {
        ...header,
        status: header.status === 'complete' && !isValid(assess(run, run)) ? 'invalid' : header.status,
        questions: run.citations.size,
        trials: run.trials.length,
        newest: newest.get(header.config)?.id === header.id,
        accepted: accepted.get(header.config)?.id === header.id,
      };
    });
    return { schemaVersion: 1, runs: summaries };
  });
}
