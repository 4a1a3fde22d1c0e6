import type { Outcome } from '../domain/question.ts';
import { findColumns, missingColumn } from './columns.ts';
import { QUESTION_ID } from './known-columns.ts';
import { findOutcomeColumn, OUTCOME } from './outcome-columns.ts';
import { forecastBenchOutcomes } from './published/forecastbench.ts';
import { metaculusPosts } from './published/metaculus.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, rowFault, shown } from './table.ts';
import { idAt, outcomeAt, textAt } from './values.ts';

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

/** One row for each question. A row that is repeated counts once; two that disagree are an error. */
export async function readOutcomes(
  source: TableSource,
  place?: string,
): Promise<{ outcomes: OutcomeRow[]; warnings: string[] }> {
  const layout = {
    what: 'outcomes',
    columns: { ...COLUMNS, outcome: { ...OUTCOME, required: true } },
    published: [forecastBenchOutcomes, metaculusPosts],
  };
  const table = await readTable(source, layout, place);
  const columns = findColumns(table, COLUMNS);
  const outcomeColumn = findOutcomeColumn(table);
  if (outcomeColumn.length === 0) throw missingColumn(table, OUTCOME);
  const outcomes = new Map<string, OutcomeRow>();
  for (const row of table.rows) {
    const question = idAt(table, row, columns.question);
    const outcome = outcomeAt(table, row, outcomeColumn) ?? null;
    const earlier = outcomes.get(question);
    if (earlier && earlier.outcome !== outcome) {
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
  return { outcomes: [...outcomes.values()], warnings: table.warnings };
}
