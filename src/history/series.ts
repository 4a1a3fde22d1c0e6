import type { EvidenceMode, RunHeader } from '../domain/run.ts';
import type { Recording } from '../store/recording.ts';

/** One configuration, under one evidence mode, on one set of questions. A run replaces only the runs of its own series. */
export interface Series {
  config: string;
  evidence: EvidenceMode;
  /** Null for all the questions. */
  shard: string | null;
}

export function seriesOf({ config, factors, shard }: RunHeader): Series {
  return { config, evidence: factors.evidence, shard };
}

/** The finished runs of a series, oldest first. A part of `series` that is left out matches every run. */
export function historyOf(recording: Recording, series: Partial<Series> = {}): RunHeader[] {
  const parts = Object.keys(series) as (keyof Series)[];
  return recording.runs.finished().filter((run) => parts.every((part) => seriesOf(run)[part] === series[part]));
}

export function latest(recording: Recording, series: Partial<Series> = {}): RunHeader | undefined {
  return historyOf(recording, series).at(-1);
}

/** Each configuration's latest run, in any series. */
export function latestOfEach(recording: Recording): Map<string, RunHeader> {
  return new Map(historyOf(recording).map((run) => [run.config, run]));
}
