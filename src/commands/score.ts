import { compareSides } from '../analysis/compare-sides.ts';
import { criterionOf } from '../analysis/criterion.ts';
import type { Report } from '../analysis/report.ts';
import type { Side } from '../analysis/side.ts';
import { InputError } from '../domain/errors.ts';
import { type Question, SCENARIO_KINDS, type ScenarioKind } from '../domain/question.ts';
import { oneOf, validate } from '../domain/validate.ts';
import { commonKind } from '../kinds/index.ts';
import { reportOnTable } from '../queries/build-report.ts';
import { type Calibration, describeCalibration } from '../scoring/calibration/spec.ts';
import { groupBy } from '../scoring/group-by.ts';
import { type AnswerRow, readAnswers } from '../tables/read-answers.ts';
import { readForecasts } from '../tables/read-forecasts.ts';
import { readQuestions } from '../tables/read-questions.ts';
import type { TableSource } from '../tables/read-table.ts';

export interface ScoreTableOptions {
  /** The table's first configuration by default. */
  baseline?: string;
  /** A table of the questions, which gives their kinds and outcomes. A row's `answer` is then whatever a pipeline may return. */
  questions?: string | readonly unknown[];
  /** Of those questions. By default, what their columns show. */
  kind?: ScenarioKind;
  metric?: string;
  margin?: number;
  /** Columns to split the comparison by. */
  by?: string[];
  /** Also scores each configuration under this calibration, as "name+method". */
  calibration?: Calibration;
}

function commandFor(path: string, { by = [], ...options }: ScoreTableOptions): string[] | undefined {
  const { questions, kind, baseline, metric, margin, calibration } = options;
  if (typeof calibration === 'object' || typeof questions === 'object') return undefined;
  const flags = [
    ...Object.entries({ questions, kind, baseline, metric, margin, calibration }),
    ...by.map((field) => ['by', field]),
  ];
  return [
    'score',
    path,
    ...flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)])),
  ];
}

async function readRows(
  table: TableSource,
  options: ScoreTableOptions,
): Promise<{ answers: AnswerRow[]; questions: Question[]; warnings: string[] }> {
  if (options.questions !== undefined) {
    const kind = validate(oneOf('kind', SCENARIO_KINDS).optional(), options.kind, 'score') ?? 'unknown';
    const { questions, warnings } = await readQuestions(options.questions, undefined, { kind });
    const read = await readAnswers(table, questions);
    return { answers: read.answers, questions, warnings: [...warnings, ...read.warnings] };
  }
  if (options.kind !== undefined)
    throw new InputError('--kind is the kind of the questions. Give their table with --questions.');
  const { forecasts, warnings } = await readForecasts(table, undefined, { fields: options.by });
  const questions = new Map<string, Question>();
  for (const { question: id, outcome, cluster, fields } of forecasts) {
    if (!questions.has(id)) questions.set(id, { text: '', ...fields, id, outcome, cluster });
  }
  const answers = forecasts.map(
    ({ question, config, repeat, probability }): AnswerRow => ({
      question,
      config,
      repeat,
      status: 'ok',
      answer: probability,
    }),
  );
  return { answers, questions: [...questions.values()], warnings };
}

/**
 * Scores and compares forecasts made elsewhere: a file, or rows of `{ question_id, config, probability, outcome }`.
 * @example const { configs, comparisons } = await score('forecasts.csv', { baseline: 'classic' });
 */
export async function score(table: string | readonly unknown[], options: ScoreTableOptions = {}): Promise<Report> {
  const calibration = describeCalibration(options.calibration);
  const { answers, questions, warnings } = await readRows(table, options);
  const criterion = criterionOf(
    { metric: options.metric, margin: options.margin },
    { kind: commonKind(questions) },
    'score',
  );
  const asGiven = [...groupBy(answers, (row) => row.config)].map(
    ([name, rows]): Side => ({
      name,
      forecasts: rows,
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
    questions,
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
