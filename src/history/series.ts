import { isSample, type Run, type RunHeader } from '../domain/run.ts';
import type { EvidenceMode } from '../domain/study.ts';
import { groupBy } from '../scoring/group-by.ts';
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

/** A sample stands for a configuration only while there is nothing else. */
function newestOf(runs: RunHeader[]): RunHeader | undefined {
  return runs.findLast((run) => !isSample(run)) ?? runs.at(-1);
}

export function latest(recording: Recording, series: Partial<Series> = {}): RunHeader | undefined {
  return newestOf(historyOf(recording, series));
}

export function newestOfEach(runs: RunHeader[]): Map<string, RunHeader> {
  const byConfig = groupBy(runs, ({ config }) => config);
  return new Map([...byConfig].map(([config, own]) => [config, newestOf(own) as RunHeader]));
}

/** Each configuration's latest run, in any series. */
export function latestOfEach(recording: Recording): Map<string, RunHeader> {
  return newestOfEach(historyOf(recording));
}

const FEW = 4;

/** A configuration's last few runs and then any others', the newest first. Each is read only if it is asked for. */
export function* runsLike(recording: Recording, config: string): Generator<Run> {
  const lastFew = (series: Partial<Series>): number[] =>
    historyOf(recording, series)
      .slice(-FEW)
      .map(({ id }) => id)
      .reverse();
  for (const id of new Set([...lastFew({ config }), ...lastFew({})])) yield recording.runs.load(id);
}
