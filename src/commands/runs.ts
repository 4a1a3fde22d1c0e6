import { isSample, type RunHeader } from '../domain/run.ts';
import { assess, isValid } from '../history/assess.ts';
import { latestOfEach } from '../history/series.ts';
import { changedSince } from '../history/versions.ts';
import { withRecording } from '../store/recording.ts';
import { type Version, versionOf } from '../store/versions.ts';

export interface RunSummary extends Omit<RunHeader, 'study' | 'status' | 'command'>, Version {
  command: Exclude<RunHeader['command'], 'capture'>;
  /** It was recorded inside a running service. */
  captured: boolean;
  status: 'complete' | 'invalid' | 'unfinished';
  questions: number;
  trials: number;
  /** `compare` uses it. */
  newest: boolean;
  /** `check` holds its configuration to it. */
  accepted: boolean;
  /** Since its configuration's run before it: factors, `code`, `repeats` or `samples`. */
  changed: string[];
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
    const last = new Map<string, RunHeader>();
    const summaries = runs.list().map(({ study: _, ...header }): RunSummary => {
      const run = runs.load(header.id);
      const before = last.get(run.config);
      if (run.status === 'complete' && !isSample(run)) last.set(run.config, { ...header, study: run.study });
      return {
        ...header,
        command: header.command === 'capture' ? 'record' : header.command,
        captured: header.command === 'capture',
        status: header.status === 'complete' && !isValid(assess(run, run)) ? 'invalid' : header.status,
        questions: run.citations.size,
        trials: run.trials.length,
        newest: newest.get(header.config)?.id === header.id,
        accepted: accepted.get(header.config)?.id === header.id,
        changed: before ? changedSince(before, run) : [],
        ...versionOf(opened, run.id),
      };
    });
    return { schemaVersion: 1, runs: summaries };
  });
}
