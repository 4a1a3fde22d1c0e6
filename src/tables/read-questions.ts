import { InputError } from '../domain/errors.ts';
import type { Question } from '../domain/question.ts';
import { findColumns } from './columns.ts';
import { dateReader } from './date-columns.ts';
import { CLUSTER, QUESTION_ID } from './known-columns.ts';
import { warnOfNearTwins } from './near-twins.ts';
import { findOutcomeColumn, OUTCOME } from './outcome-columns.ts';
import { leakingColumns, nestedLeakRemover } from './outcome-leaks.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, rowFault, shown, type Table } from './table.ts';
import { clusterAt, idAt, outcomeAt, requiredTextAt } from './values.ts';

const COLUMNS = {
  id: { names: ['id', ...QUESTION_ID], required: true },
  text: {
    names: ['text', 'question', 'question_text', 'title', 'question_title', 'prompt', 'claim', 'query'],
    required: true,
  },
  asOf: { names: ['asOf', 'as_of_date', 'as_of_time', 'cutoff_date', 'forecast_date', 'asked_at', 'asked_on'] },
  resolvesAt: {
    names: [
      'resolvesAt',
      'resolves_on',
      'resolve_at',
      'resolution_date',
      'resolve_date',
      'resolution_time',
      'resolve_time',
    ],
  },
  cluster: CLUSTER,
} satisfies Record<string, Column>;

function leakWarning(table: Table, withheld: Set<string>, isScored: boolean): string {
  const names = [...withheld].slice(0, 12).map(shown).join(', ');
  const fix = isScored ? '' : ' To score against a column, name it "outcome".';
  return `${table.name}: kept from the pipeline, as it may give the outcome away: ${names}.${fix}`;
}

/**
 * Questions from a file or a list. The user's own fields come with them under the names as written,
 * apart from any that would give the outcome away; `warnings` names those.
 */
export async function readQuestions(
  source: TableSource,
  place?: string,
): Promise<{ questions: Question[]; warnings: string[] }> {
  const table = await readTable(source, { what: 'questions', columns: { ...COLUMNS, outcome: OUTCOME } }, place);
  const columns = findColumns(table, COLUMNS);
  const outcomeColumn = findOutcomeColumn(table);
  const outcomes = table.rows.map((row) => outcomeAt(table, row, outcomeColumn));
  // "group" is an everyday word, so the pipeline may well expect it under that name too.
  const ours = new Set([...Object.values(columns).flat(), ...outcomeColumn].filter((name) => name !== 'group'));
  const others = table.columns.filter((name) => !ours.has(name));
  const withheld = new Set(leakingColumns(table, others, outcomes));
  const visible = new Set(others.filter((name) => !withheld.has(name) && name !== '__proto__'));
  const withoutLeaks = nestedLeakRemover(withheld);
  const dateAt = dateReader(table, [columns.asOf, columns.resolvesAt]);
  const firstSeen = new Map<string, number>();

  const questions = table.rows.map((row, index): Question => {
    const id = idAt(table, row, columns.id);
    const earlier = firstSeen.get(id);
    if (earlier) {
      throw rowFault(
        table,
        row,
        `duplicate id ${shown(id)}, first used at ${table.unit} ${earlier}. Give each question its own.`,
      );
    }
    firstSeen.set(id, row.number);
    const question: Question = { id, text: requiredTextAt(table, row, columns.text) };
    const asOf = dateAt(row, columns.asOf);
    const resolvesAt = dateAt(row, columns.resolvesAt);
    const cluster = clusterAt(table, row, columns.cluster);
    if (asOf) question.asOf = asOf;
    if (resolvesAt) question.resolvesAt = resolvesAt;
    if (cluster) question.cluster = cluster;
    if (outcomes[index] !== undefined) question.outcome = outcomes[index];
    try {
      for (const name of Object.keys(row.cells))
        if (visible.has(name)) question[name] = withoutLeaks(row.cells[name], name);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new InputError(`${table.name}: question ${shown(id)} contains itself. Keep only plain data in its fields.`);
    }
    return question;
  });
  if (withheld.size > 0) table.warnings.push(leakWarning(table, withheld, outcomeColumn.length > 0));
  warnOfNearTwins(
    table,
    'clusters',
    questions.flatMap(({ cluster }) => cluster ?? []),
  );
  return { questions, warnings: table.warnings };
}
