import { compareRuns, criterionFor } from '../analysis/compare-runs.ts';
import type { Report } from '../analysis/report.ts';
import { checkSplits } from '../analysis/splits.ts';
import type { Question } from '../domain/question.ts';
import type { Run, Study } from '../domain/run.ts';
import type { Recording } from '../store/recording.ts';
import { buildReport } from './build-report.ts';

export interface ComparisonOptions {
  /** By default the scenario's first configuration. */
  baseline?: string | undefined;
  /** `brier` or `log`; by default the scenario's. */
  metric?: string | undefined;
  margin?: number | undefined;
  /** Fields of the question to split the comparison by. */
  by?: readonly string[] | undefined;
}

export interface ComparisonSource {
  recording: Recording;
  questions: Question[];
  study: Study;
  warnings: string[];
  /** Absent where there is no scenario. */
  options?: { recording?: string | undefined };
}

/** Refuses what `reportRuns` would, before anything is paid for. */
export function checkComparisonOptions(
  { questions, study }: ComparisonSource,
  { metric, margin, by = [] }: ComparisonOptions,
): void {
  criterionFor(study, metric, margin);
  checkSplits(questions, by);
}

export function reportRuns(source: ComparisonSource, runs: Run[], options: ComparisonOptions): Report {
  const { recording, questions, study, warnings } = source;
  const { baseline, metric, margin, by } = options;
  const comparison = compareRuns({ runs, questions, study, baseline, metric, margin, by });
  comparison.warnings.push(...warnings);
  const ownRecording = source.options !== undefined && source.options.recording === undefined;
  return buildReport({ comparison, recording, runs, questions, study, ownRecording, onlyReads: !source.options });
}
