import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { answerId, type Labels } from '../domain/scorer.ts';
import { cellOf, findColumn, findColumns } from './columns.ts';
import { QUESTION_ID } from './known-columns.ts';
import { FORECAST_COLUMNS } from './read-forecasts.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, type Row, rowFault, shown, type Table } from './table.ts';
import { idAt, scoreAt, textAt } from './values.ts';

const COLUMNS = {
  question: { names: QUESTION_ID, required: true },
  answerId: { names: ['answer_id'] },
  answer: { names: ['answer', 'output', 'response'] },
  config: FORECAST_COLUMNS.config,
} satisfies Record<string, Column>;
type Columns = Record<keyof typeof COLUMNS, string[]>;

interface Scorers {
  names: readonly string[];
  /** The one that a column named "label" is for. */
  main: string | undefined;
}

function labelColumns(table: Table, { names, main }: Scorers): [scorer: string, column: string[]][] {
  const named = names
    .map((name): [string, string[]] => [name, findColumn(table, { names: [name] })])
    .filter(([, column]) => column.length > 0);
  const plain = findColumn(table, { names: ['label'] });
  // Beside "label", a column named after the scorer is more likely the scorer's own score.
  if (plain.length > 0 && main !== undefined) return [[main, plain], ...named.filter(([name]) => name !== main)];
  if (named.length > 0 && plain.length === 0) return named;
  const fault = plain.length > 0 ? 'it does not say which scorer "label" is for' : 'there is no "label" column';
  throw new InputError(
    `${table.name}: ${fault}. Name the column after the scorer that it corrects: ${names.join(', ')}.`,
  );
}

function placeOf(table: Table, row: Row, columns: Columns, question: string): [by: keyof Labels, key: string] {
  const id = textAt(table, row, columns.answerId);
  if (id) return ['byAnswer', id.toLowerCase()];
  const config = textAt(table, row, columns.config);
  const answer = cellOf(table, row, columns.answer);
  if (answer !== undefined)
    return ['byAnswer', answerId(question, isRecord(answer) ? { answer: answer as never } : String(answer))];
  if (config) return ['byConfig', config.normalize()];
  throw rowFault(table, row, 'it does not say which answer it labels. Fill in "answer_id", "answer" or "config".');
}

/** People's scores, by scorer. A blank is an answer that is not labelled yet. */
export async function readAnswerLabels(
  sources: readonly TableSource[],
  scorers: Scorers,
): Promise<{ labels: Map<string, Labels>; warnings: string[] }> {
  const labels = new Map<string, Labels>();
  const warnings = new Set<string>();
  for (const source of sources) {
    const table = await readTable(source, { what: 'labels', columns: { ...COLUMNS, label: { names: ['label'] } } });
    const columns = findColumns(table, COLUMNS);
    for (const [scorer, column] of labelColumns(table, scorers)) {
      const own = labels.get(scorer) ?? { byAnswer: Object.create(null), byConfig: Object.create(null) };
      labels.set(scorer, own);
      for (const row of table.rows) {
        const label = scoreAt(table, row, column);
        if (label === undefined) continue;
        const question = idAt(table, row, columns.question);
        const [by, key] = placeOf(table, row, columns, question);
        const ofQuestion = own[by][question] ?? Object.create(null);
        if ((ofQuestion[key] ?? label) !== label)
          throw rowFault(
            table,
            row,
            `this answer to ${shown(question)} is labelled ${label} here and ${ofQuestion[key]} earlier. Keep one.`,
          );
        own[by][question] = Object.assign(ofQuestion, { [key]: label });
        if (by === 'byConfig')
          table.warnings.push(
            `${table.name}: its labels name a configuration and no answer, so they are used even if the answers have changed since. Add an "answer" column.`,
          );
      }
    }
    for (const warning of table.warnings) warnings.add(warning);
  }
  return { labels, warnings: [...warnings] };
}
