import { sameJson } from '../domain/json.ts';
import type { Outcome, Question } from '../domain/question.ts';
import { commonKind } from '../kinds/index.ts';
import { findColumns, missingColumn } from './columns.ts';
import { outcomeFor, warnOfOddReferences } from './kind-cells.ts';
import { QUESTION_ID } from './known-columns.ts';
import { findAnyOutcomeColumn, findOutcomeColumn, OUTCOME } from './outcome-columns.ts';
import { forecastBenchOutcomes } from './published/forecastbench.ts';
import { metaculusPosts } from './published/metaculus.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, rowFault, shown } from './table.ts';
import { idAt, textAt } from './values.ts';

export interface OutcomeRow {
  question: string;
  /** Null where the row leaves the question unresolved. */
  outcome: Outcome | null;
  note?: string;
  /** Such as "outcomes.csv, line 4", for messages. */
  place: string;
}

const COLUMNS = {
  question: { names: [...QUESTION_ID, 'question'], required: true },
  note: { names: ['note', 'notes', 'reason', 'comment', 'source'] },
} satisfies Record<string, Column>;

/** One row for each question, read as its kind among `questions` has it. A row that is repeated counts once; two that disagree are an error. */
export async function readOutcomes(
  source: TableSource,
  place?: string,
  questions: readonly Question[] = [],
): Promise<{ outcomes: OutcomeRow[]; warnings: string[] }> {
  const layout = {
    what: 'outcomes',
    columns: { ...COLUMNS, outcome: { ...OUTCOME, required: true } },
    published: [forecastBenchOutcomes, metaculusPosts],
  };
  const table = await readTable(source, layout, place);
  const columns = findColumns(table, COLUMNS);
  const byId = new Map(questions.map((question) => [question.id, question]));
  const isBinary = commonKind(questions) === 'binary';
  const outcomeColumn = isBinary ? findOutcomeColumn(table) : findAnyOutcomeColumn(table);
  if (outcomeColumn.length === 0) throw missingColumn(table, OUTCOME);
  const outcomes = new Map<string, OutcomeRow>();
  for (const row of table.rows) {
    const question = idAt(table, row, columns.question);
    // Of a question that the recording lacks, not even the kind is known.
    const asked = byId.get(question) ?? (isBinary ? { id: question, text: '' } : undefined);
    const outcome = (asked && outcomeFor(asked, table, row, outcomeColumn)) ?? null;
    const earlier = outcomes.get(question);
    if (earlier && !sameJson(earlier.outcome, outcome)) {
      throw rowFault(
        table,
        row,
        `question ${shown(question)} has another outcome at ${earlier.place}. Keep the right one.`,
      );
    }
    if (earlier) continue;
    const note = textAt(table, row, columns.note);
    outcomes.set(question, {
      question,
      outcome,
      ...(note && { note }),
      place: `${table.name}, ${table.unit} ${row.number}`,
    });
  }
  warnOfOddReferences(
    table,
    questions.map((question) => ({ ...question, outcome: outcomes.get(question.id)?.outcome ?? undefined })),
  );
  return { outcomes: [...outcomes.values()], warnings: table.warnings };
}
