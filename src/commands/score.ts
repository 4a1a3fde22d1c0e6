import { compareSides } from '../analysis/compare-sides.ts';
import { criterionOf } from '../analysis/criterion.ts';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { type Question, SCENARIO_KINDS, type ScenarioKind } from '../domain/question.ts';
import { oneOf, validate } from '../domain/validate.ts';
import { commonKind } from '../kinds/index.ts';
import { reportOnTable } from '../queries/build-report.ts';
import type { Aggregation } from '../scoring/aggregation.ts';
import { type Calibration, describeCalibration } from '../scoring/calibration/spec.ts';
import { type AnswerRow, readAnswers } from '../tables/read-answers.ts';
import { readForecasts } from '../tables/read-forecasts.ts';
import { readQuestions } from '../tables/read-questions.ts';
import type { TableSource } from '../tables/read-table.ts';
import { holdsScores, readScoreFiles } from '../tables/score-files.ts';
import type { Table } from '../tables/table.ts';
import { compareScores, type GivenScoreOptions } from './compare-scores.ts';
import { sidesOf } from './score-members.ts';

export interface ScoreTableOptions extends GivenScoreOptions {
  /** The table's first configuration by default. */
  baseline?: string;
  /** A table of the questions, which gives their kinds and outcomes. A row's `answer` is then whatever a pipeline may return. */
  questions?: string | readonly unknown[];
  /** Of those questions. By default, what their columns show. */
  kind?: ScenarioKind;
  metric?: string;
  margin?: number;
  /** Intervals and verdicts that hold however often one looks. */
  sequential?: boolean;
  /** The column that holds a market's or a crowd's forecast. */
  reference?: string;
  /** Columns to split the comparison by. */
  by?: string[];
  /** Also scores each configuration under this calibration, as "name+method". */
  calibration?: Calibration;
  /** How to combine the rows of a `member` column. Several rules are compared, as "name+rule". */
  aggregation?: Aggregation | readonly Aggregation[];
}

function commandFor(table: TableSource, { by = [], ...options }: ScoreTableOptions): string[] | undefined {
  const paths = [table].flat();
  if (!paths.every((path) => typeof path === 'string')) return undefined;
  const { questions, kind, baseline, metric, margin, calibration, reference, sequential } = options;
  const rules = [options.aggregation ?? []].flat();
  const isTypable =
    typeof calibration !== 'object' &&
    typeof questions !== 'object' &&
    rules.every((rule) => typeof rule !== 'function');
  if (!isTypable) return undefined;
  const flags = [
    ...Object.entries({
      questions,
      kind,
      baseline,
      metric,
      margin,
      calibration,
      reference,
      'on-failure': options.onFailure,
    }),
    ...rules.map((rule) => ['aggregation', typeof rule === 'string' ? rule : JSON.stringify(rule)]),
    ...by.map((field) => ['by', field]),
  ];
  return [
    'score',
    ...paths,
    ...(options.lowerIsBetter ? ['--lower-is-better'] : []),
    ...flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)])),
    ...(sequential ? ['--sequential'] : []),
  ];
}

async function readRows(
  table: TableSource | Table,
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
  const { forecasts, warnings } = await readForecasts(table, undefined, {
    fields: [...(options.by ?? []), ...(options.reference === undefined ? [] : [options.reference])],
  });
  const questions = new Map<string, Question>();
  for (const { question: id, outcome, cluster, fields } of forecasts) {
    if (!questions.has(id)) questions.set(id, { text: '', ...fields, id, outcome, cluster });
  }
  const answers = forecasts.map(
    ({ probability, outcome, cluster, fields, ...place }): AnswerRow => ({
      ...place,
      status: probability === null ? 'abstained' : 'ok',
      answer: probability,
    }),
  );
  return { answers, questions: [...questions.values()], warnings };
}

const FOR_SCORES = ['lowerIsBetter', 'onFailure'] as const;
const FOR_ANSWERS = ['questions', 'kind', 'calibration', 'aggregation', 'reference'] as const;

function refuseOptions(options: ScoreTableOptions, names: readonly (keyof ScoreTableOptions)[], what: string): void {
  const given = names.find((name) => options[name] !== undefined);
  const flag = given?.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (flag) throw new InputError(`--${flag} does not apply to a table of ${what}. Leave it out.`);
}

/**
 * Scores and compares forecasts made elsewhere: a file, or rows of `{ question_id, config, probability, outcome }`.
 * It also compares rows of `{ question_id, config, score }`, and the results of promptfoo or Inspect in one file or several.
 * @example const { configs, comparisons } = await score('forecasts.csv', { baseline: 'classic' });
 */
export async function score(table: string | readonly unknown[], options: ScoreTableOptions = {}): Promise<Report> {
  const calibration = describeCalibration(options.calibration);
  // Answers to a table of questions have a header of their own.
  const tables = options.questions === undefined ? await readScoreFiles(table) : [];
  if (tables.length > 0 && tables.every((one) => holdsScores(one, options.metric))) {
    refuseOptions(options, FOR_ANSWERS, 'scores');
    return reportOnTable(compareScores(tables, options), commandFor(table, options));
  }
  if (tables.length > 1 || (Array.isArray(table) && table.length > 1 && typeof table[0] === 'string'))
    throw new InputError(
      'Only tables that have a "score" column can be given together. Join forecasts or answers into one.',
    );
  refuseOptions(options, FOR_SCORES, 'forecasts or answers');
  const { answers, questions, warnings } = await readRows(tables[0] ?? table, options);
  const criterion = criterionOf(
    { metric: options.metric, margin: options.margin, sequential: options.sequential },
    { kind: commonKind(questions) },
    'score',
  );
  const asGiven = sidesOf(answers, questions, options.aggregation);
  const calibrated = calibration
    ? asGiven.map((side) => ({ ...side, name: `${side.name}+${calibration.method}`, calibration }))
    : [];
  const { comparison } = compareSides({
    sides: [...asGiven, ...calibrated],
    questions,
    baseline: options.baseline?.normalize(),
    criterion,
    // Only a member's row can have failed.
    onFailure: answers.some(({ failed }) => failed) ? 'half' : 'invalid',
    by: options.by,
    reference: options.reference,
    relate: (from, to) => ({
      changed: [
        ...(from.rule === to.rule ? [] : ['aggregation']),
        ...(from.calibration === to.calibration ? [] : ['calibration']),
      ].filter(() => from.config === to.config),
      reasons: [],
      warnings: [],
    }),
  });
  if (options.aggregation === undefined && new Set(answers.map(({ member }) => member)).size > 1)
    warnings.push('Members are combined by their mean, or for text by majority. Choose a rule with --aggregation.');
  comparison.warnings.unshift(...warnings);
  return reportOnTable(comparison, commandFor(table, options));
}
