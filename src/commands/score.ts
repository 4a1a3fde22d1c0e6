import { compareSides } from '../analysis/compare-sides.ts';
import type { Report } from '../analysis/report.ts';
import type { Side } from '../analysis/side.ts';
import type { Question } from '../domain/question.ts';
import { reportOnTable } from '../queries/build-report.ts';
import { type Calibration, describeCalibration } from '../scoring/calibration/spec.ts';
import { criterionOf } from '../scoring/compare-forecasts.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Metric } from '../scoring/loss.ts';
import { readForecasts } from '../tables/read-forecasts.ts';

export interface ScoreTableOptions {
  /** The table's first configuration by default. */
  baseline?: string;
  metric?: Metric;
  margin?: number;
  /** Columns to split the comparison by. */
  by?: string[];
  /** Also scores each configuration under this calibration, as "name+method". */
  calibration?: Calibration;
}

function commandFor(path: string, { by = [], ...options }: ScoreTableOptions): string[] | undefined {
  const { baseline, metric, margin, calibration } = options;
  if (typeof calibration === 'object') return undefined;
  const flags = [...Object.entries({ baseline, metric, margin, calibration }), ...by.map((field) => ['by', field])];
  return [
    'score',
    path,
    ...flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)])),
  ];
}

/**
 * Scores and compares forecasts made elsewhere: a file, or rows of `{ question_id, config, probability, outcome }`.
 * @example const { configs, comparisons } = await score('forecasts.csv', { baseline: 'classic' });
 */
export async function score(table: string | readonly unknown[], options: ScoreTableOptions = {}): Promise<Report> {
  const criterion = criterionOf({ metric: options.metric, margin: options.margin }, 'score');
  const calibration = describeCalibration(options.calibration);
  const { forecasts, warnings } = await readForecasts(table, undefined, { fields: options.by });
  const questions = new Map<string, Question>();
  for (const { question: id, outcome, cluster, fields } of forecasts) {
    if (!questions.has(id)) questions.set(id, { text: '', ...fields, id, outcome, cluster });
  }
  const asGiven = [...groupBy(forecasts, (row) => row.config)].map(
    ([name, rows]): Side => ({
      name,
      forecasts: rows.map(({ question, repeat, probability }) => ({ question, repeat, probability, status: 'ok' })),
      calibration: null,
      reasons: [],
      warnings: [],
    }),
  );
  const calibrated = calibration
    ? asGiven.map((side) => ({ ...side, name: `${side.name}+${calibration.method}`, calibration }))
    : [];
  const { comparison } = compareSides({
    sides: [...asGiven, ...calibrated],
    questions: [...questions.values()],
    baseline: options.baseline?.normalize(),
    criterion,
    onFailure: 'invalid',
    by: options.by,
    relate: (from, to) => ({
      changed: from.forecasts === to.forecasts ? ['calibration'] : [],
      reasons: [],
      warnings: [],
    }),
  });
  comparison.warnings.unshift(...warnings);
  return reportOnTable(comparison, typeof table === 'string' ? commandFor(table, options) : undefined);
}
