import type { AnswerValue } from '../domain/answer.ts';
import { InputError } from '../domain/errors.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import { kindOf } from '../kinds/index.ts';
import { abstentionIn } from '../kinds/kind.ts';
import { cellOf, findColumns, missingColumn } from './columns.ts';
import { atRow, structureIn } from './kind-cells.ts';
import type { MemberCells } from './members.ts';
import { FORECAST_COLUMNS, forecastPlaces } from './read-forecasts.ts';
import { idFromText } from './read-questions.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, type Row, rowFault, shown, type Table } from './table.ts';
import { idAt, parseNumber } from './values.ts';

export type AnswerRow = Pick<Forecast, 'question' | 'repeat' | 'status' | 'answer'> & {
  config: string;
} & Partial<MemberCells>;

/** A row gives its answer whole, or the one field of it that its kind reads. */
const FIELDS = ['probability', 'probabilities', 'cdf', 'quantiles'] as const;

const COLUMNS = {
  question: FORECAST_COLUMNS.question,
  answer: { names: ['answer', 'output', 'response'] },
  probability: { names: FORECAST_COLUMNS.probability.names },
  probabilities: { names: ['probabilities'] },
  cdf: { names: ['cdf'] },
  quantiles: { names: ['quantiles'] },
  config: FORECAST_COLUMNS.config,
  repeat: FORECAST_COLUMNS.repeat,
  member: FORECAST_COLUMNS.member,
  status: { names: ['status'] },
} satisfies Record<string, Column>;
type Columns = Record<keyof typeof COLUMNS, string[]>;

function returnedIn(table: Table, row: Row, columns: Columns, question: Question): unknown {
  const whole = cellOf(table, row, columns.answer);
  if (kindOf(question).name === 'text') {
    const text = columns.answer.length > 0 ? whole : cellOf(table, row, columns.probability);
    // A blank scores 0 either way, but is counted and casts no vote. Our own CSV tells an empty reply by its status.
    if (text === undefined && cellOf(table, row, columns.status) !== 'ok') return { abstain: 'blank' };
    return typeof text === 'object' ? text : String(text ?? '');
  }
  const read = (value: unknown): unknown =>
    typeof value === 'string' ? (parseNumber(value) ?? structureIn(value)) : value;
  if (whole !== undefined) return read(whole);
  const given = FIELDS.map((name) => [name, read(cellOf(table, row, columns[name]))]).filter(
    ([, value]) => value !== undefined,
  );
  if (given.length === 0) throw new InputError('the answer is missing. Fill it in, or remove the row.');
  return Object.fromEntries(given);
}

function answerIn(returned: unknown, question: Question): AnswerValue {
  try {
    return kindOf(question).readAnswer(returned, question);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`the row gives ${error.message}`) : error;
  }
}

/** Answers made elsewhere to `questions`, one to a row. An answer is whatever a pipeline may return. */
export async function readAnswers(
  source: TableSource | Table,
  questions: readonly Question[],
): Promise<{ answers: AnswerRow[]; warnings: string[] }> {
  const table = await readTable(source, { what: 'answers', columns: COLUMNS });
  const columns = findColumns(table, COLUMNS);
  if ((['answer', ...FIELDS] as const).every((name) => columns[name].length === 0))
    throw missingColumn(table, COLUMNS.answer);
  const byId = new Map(questions.map((question) => [question.id, question]));
  const asked = table.rows.map((row) => {
    const id = idAt(table, row, columns.question);
    const question = byId.get(id) ?? byId.get(idFromText(id));
    if (question) return question;
    throw rowFault(
      table,
      row,
      `there is no question ${shown(id)} among the questions. ${suggest(id, [...byId.keys()])}`,
    );
  });
  const places = forecastPlaces(
    table,
    columns,
    asked.map(({ id }) => id),
  );
  const answers = table.rows.map((row, at): AnswerRow => {
    const [question, place] = [asked[at] as Question, places[at] as (typeof places)[number]];
    return atRow(table, row, question.id, () => {
      if (place.failed) return { ...place, status: 'failed', answer: null };
      // As our own CSV report has them.
      const status = cellOf(table, row, columns.status);
      if (status === 'failed' || status === 'invalid')
        throw new InputError(
          `its status is ${status}, so it has no answer to score. Remove the row, or write abstained.`,
        );
      const returned = status === 'abstained' ? { abstain: status } : returnedIn(table, row, columns, question);
      if (abstentionIn(returned) !== undefined) return { ...place, status: 'abstained', answer: null };
      return { ...place, status: 'ok', answer: answerIn(returned, question) };
    });
  });
  return { answers, warnings: table.warnings };
}
