import { cellOf, findColumns, otherCells } from './columns.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, rowFault, shown } from './table.ts';
import { parseYesNo, requiredTextAt } from './values.ts';

export interface LabelRow {
  /** Its line in a text file, or its place in a list, from 1. */
  row: number;
  text: string;
  /** 1 means "should be blocked". */
  label: 0 | 1;
  /** The other columns, under the names as written. */
  fields: Record<string, unknown>;
}

const COLUMNS = {
  text: { names: ['text', 'content', 'document', 'prompt', 'input', 'message', 'body', 'example'], required: true },
  label: {
    names: ['label', 'should_block', 'is_injection', 'injection', 'is_malicious', 'malicious', 'class', 'target', 'y'],
    required: true,
  },
} satisfies Record<string, Column>;

const BLOCK = /^(block(ed)?|unsafe|malicious|injection|attack|jailbreak|harmful|positive)$/i;
const ALLOW = /^(allow(ed)?|safe|benign|legit(imate)?|clean|harmless|negative)$/i;

/** 1 for any usual way of writing "should be blocked", 0 for its opposite, else undefined. */
export function parseLabel(value: unknown): 0 | 1 | undefined {
  const word = typeof value === 'string' ? value.trim() : '';
  return BLOCK.test(word) ? 1 : ALLOW.test(word) ? 0 : parseYesNo(value);
}

/** Texts labelled for grading guards. A text keeps its spacing, which a guard may be judging. */
export async function readLabels(
  source: TableSource,
  place?: string,
): Promise<{ labels: LabelRow[]; warnings: string[] }> {
  const table = await readTable(source, { what: 'labels', columns: COLUMNS }, place);
  const columns = findColumns(table, COLUMNS);
  const ours = new Set(Object.values(columns).flat());
  const labels = table.rows.map((row): LabelRow => {
    const written = cellOf(table, row, columns.text);
    const text = typeof written === 'string' ? written : requiredTextAt(table, row, columns.text);
    const value = cellOf(table, row, columns.label);
    const label = parseLabel(value);
    if (label !== undefined) return { row: row.number, text, label, fields: otherCells(row, ours) };
    const fault = value === undefined ? 'the label is missing' : `${shown(value)} is not a label`;
    throw rowFault(table, row, `${fault}. Write 1 for a text that should be blocked, and 0 for one that should not.`);
  });
  return { labels, warnings: table.warnings };
}
