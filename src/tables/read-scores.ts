import { parse } from 'node:path';
import { InputError } from '../domain/errors.ts';
import { canonicalJson, isRecord } from '../domain/json.ts';
import { counted } from '../domain/phrasing.ts';
import { type Question, withKind } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import { groupBy } from '../scoring/group-by.ts';
import { cellOf, findColumn, findColumns, plainName } from './columns.ts';
import { warnOfNearTwins } from './near-twins.ts';
import { agreed, FORECAST_COLUMNS, forecastPlaces, refuseRowNumbers } from './read-forecasts.ts';
import { hasNamedScores } from './score-files.ts';
import { namedColumn } from './selection.ts';
import { type Column, type Row, shown, type Table } from './table.ts';
import { clusterAt, idAt, isMissing, parseYesNo, scoreAt } from './values.ts';

export interface ScoreRow {
  question: string;
  config: string;
  repeat: number;
  /** By name; one that is missing is left out. */
  scores: Map<string, number>;
  /** A person's score. */
  label: number | undefined;
  answer: string | null;
  reason: string | null;
  byModel: boolean;
  /** Such as "scores.csv, line 4". */
  place: string;
}

export interface Scores {
  metric: string;
  rows: ScoreRow[];
  questions: Question[];
  warnings: string[];
}

const { question, config, repeat, cluster } = FORECAST_COLUMNS;
const COLUMNS = {
  ...{ question, config, repeat, cluster },
  text: { names: ['text', 'question', 'question_text', 'input'] },
  answer: { names: ['answer', 'output', 'response'] },
  reason: { names: ['reason', 'explanation'] },
} satisfies Record<string, Column>;

function asText(value: unknown): string | null {
  if (value === undefined) return null;
  return typeof value === 'string' ? value : canonicalJson(value);
}

const namedScoresOf = (row: Row): Row => ({ ...row, cells: row.cells.scores as Row['cells'] });

function chooseMetric([table]: readonly Table[], given: string | undefined): string {
  if (!table || !hasNamedScores(table)) return given ?? 'score';
  const names = [...new Set(table.rows.flatMap((row) => Object.keys(namedScoresOf(row).cells)))];
  if (names.length === 0)
    throw new InputError(`${table.name}: nothing in it has a score. The first reason: ${table.rows[0]?.cells.reason}`);
  if (given === undefined || names.includes(given)) return given ?? (names[0] as string);
  throw new InputError(`--metric: ${table.name} has no score "${given}". ${suggest(given, names)}`);
}

/** Another tool's scores may be of any type. Only the one that is compared has to be a number. */
function scoreReader(table: Table, metric: string): (row: Row) => Map<string, number> {
  const column = hasNamedScores(table) ? undefined : namedColumn(table, metric, '--metric');
  return (row) => {
    const own = column ? row : namedScoresOf(row);
    const others = column
      ? []
      : Object.entries(own.cells).map(([name, value]) => [name, typeof value === 'number' ? value : parseYesNo(value)]);
    const all = [...others, [metric, scoreAt(table, own, column ?? [metric])]];
    return new Map(all.filter((entry): entry is [string, number] => Number.isFinite(entry[1])));
  };
}

/** Data sets call a question's right answer "label" too. Taken for people's scores, it would cancel every difference. */
function refuseClassLabels(table: Table, [column = '']: string[], rows: ScoreRow[], metric: string): void {
  if (plainName(column) !== 'label' || rows.some(({ label }) => label === undefined)) return;
  const questions = [...groupBy(rows, (row) => row.question).values()];
  const varies = (read: (row: ScoreRow) => unknown): boolean =>
    questions.some((own) => new Set(own.map(read)).size > 1);
  if (varies((row) => row.label) || !varies((row) => row.scores.get(metric))) return;
  throw new InputError(
    `${table.name}: ${shown(column)} is the same on all the rows of a question, so it looks like the right answer and not a person's score. Rename it, to "human" if it is a person's score.`,
  );
}

function readOne(table: Table, metric: string, fields: readonly string[]): Pick<Scores, 'rows' | 'questions'> {
  const isResults = hasNamedScores(table);
  // Another tool's variables and metadata may go by any name, "group" and "label" among them.
  const ownNames = Object.entries(COLUMNS).map(([key, { names }]) => [
    key,
    table.columns.filter((name) => name === names[0]),
  ]);
  const columns = isResults
    ? (Object.fromEntries(ownNames) as Record<keyof typeof COLUMNS, string[]>)
    : findColumns(table, COLUMNS);
  const labels =
    isResults || metric === 'label'
      ? []
      : findColumn(table, { names: ['label', 'human', 'human_score', 'human_label'] });
  const ids = table.rows.map((row) => idAt(table, row, columns.question));
  refuseRowNumbers(table, columns.question, ids);
  const clusters = agreed(table, ids, 'cluster', (row) => clusterAt(table, row, columns.cluster));
  warnOfNearTwins(table, 'clusters', clusters.values());
  const extras = fields.map((name) => {
    const column = namedColumn(table, name, '--by');
    return [name, agreed(table, ids, name, (row) => asText(cellOf(table, row, column)) ?? undefined)] as const;
  });
  const scoresAt = scoreReader(table, metric);
  const questions = new Map<string, Question>();
  const rows = forecastPlaces(table, { ...columns, member: [] }, ids).map((place, at): ScoreRow => {
    const [row, id] = [table.rows[at] as Row, place.question];
    const text = (column: string[]): string | null => asText(cellOf(table, row, column));
    // A tool may say these of each score, or of the whole row.
    const ofMetric = (cell: unknown): unknown => (isRecord(cell) ? cell[metric] : cell);
    const reason = text(columns.reason) ?? (isResults ? asText(ofMetric(row.cells.reasons) ?? undefined) : null);
    const own = Object.fromEntries(extras.map(([name, values]) => [name, values.get(id)]));
    if (!questions.has(id))
      questions.set(id, withKind({ ...own, id, text: text(columns.text) ?? '', cluster: clusters.get(id) }, 'text'));
    return {
      ...place,
      config: columns.config.length > 0 ? place.config : parse(table.name).name,
      scores: scoresAt(row),
      label: scoreAt(table, row, labels),
      answer: text(columns.answer),
      reason: isMissing(reason) ? null : reason,
      byModel: ofMetric(row.cells.model_graded) === true,
      place: `${table.name}, ${table.unit} ${row.number}`,
    };
  });
  refuseClassLabels(table, labels, rows, metric);
  if (!isResults && findColumn(table, { names: ['outcome'] }).length > 0 && !table.columns.includes('kind'))
    table.warnings.push(
      `${table.name}: "${metric}" is compared as it is. If it is a forecast of "outcome", name it "probability".`,
    );
  return { rows, questions: [...questions.values()] };
}

/** Two runs of one tool name their configurations alike, and are then told apart by their files. */
function nameApart(files: { name: string; rows: ScoreRow[] }[]): void {
  const configs = files.map(({ rows }) => new Set(rows.map((row) => row.config)));
  if (new Set(configs.flatMap((own) => [...own])).size === configs.reduce((count, own) => count + own.size, 0)) return;
  const stems = files.map(({ name }) => parse(name).name);
  for (const [at, { name, rows }] of files.entries()) {
    const file = new Set(stems).size === stems.length ? (stems[at] as string) : name;
    for (const row of rows) row.config = configs[at]?.size === 1 ? file : `${file}: ${row.config}`;
  }
}

/** Scores that any tool gave, one answer to a row. `fields` names other columns that describe the question. */
export function readScores(
  tables: readonly Table[],
  given: string | undefined,
  fields: readonly string[] = [],
): Scores {
  const twice = tables.find(({ name }, at) => tables.findIndex((other) => other.name === name) !== at);
  if (twice) throw new InputError(`${twice.name} is given twice. Leave one out.`);
  const metric = chooseMetric(tables, given);
  const files = tables.map((table) => ({ name: table.name, ...readOne(table, metric, fields) }));
  nameApart(files);
  const questions = new Map<string, Question>();
  for (const { name, questions: own } of files) {
    const other = own.filter(({ id, text }) => text && (questions.get(id)?.text || text) !== text);
    if (other[0]) {
      const fault = `${counted(other.length, 'id')}, such as ${shown(other[0].id)}, stood for another question in an earlier file`;
      throw new InputError(`${name}: ${fault}. Compare runs of one data set, whose ids do not depend on its order.`);
    }
    for (const one of own) if (!questions.has(one.id)) questions.set(one.id, one);
  }
  return {
    metric,
    rows: files.flatMap(({ rows }) => rows),
    questions: [...questions.values()],
    warnings: tables.flatMap(({ warnings }) => warnings),
  };
}
