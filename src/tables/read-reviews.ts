import { InputError } from '../domain/errors.ts';
import type { Review } from '../guards/grading/overrides.ts';
import { cellOf, findColumns, missingColumn } from './columns.ts';
import { parseLabel } from './read-labels.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, rowFault, shown } from './table.ts';
import { isMissing, parseYesNo, textAt } from './values.ts';

const COLUMNS = {
  overridden: { names: ['overridden', 'override', 'released', 'overturned'] },
  label: { names: ['label'] },
  guard: { names: ['policy', 'guard', 'scanner'] },
  outcome: { names: ['outcome', 'decision'] },
} satisfies Record<string, Column>;

/**
 * A log of flags and what reviewers made of them: `overridden` is 1 for a released one, or else `label` is 0, as in
 * the export of `show --flagged`. A blank is a flag that nobody has reviewed. Rows that were allowed are left out.
 */
export async function readReviews(source: TableSource): Promise<{ reviews: Review[]; warnings: string[] }> {
  const table = await readTable(source, { what: 'reviewed flags', columns: COLUMNS });
  const columns = findColumns(table, COLUMNS);
  const byLabel = columns.overridden.length === 0;
  if (byLabel && columns.label.length === 0) throw missingColumn(table, COLUMNS.overridden);
  const flags = table.rows.filter((row) => !/^allow(ed)?$/i.test(textAt(table, row, columns.outcome) ?? ''));
  if (flags.length === 0)
    throw new InputError(`${table.name}: every row was allowed, so there is no flag to override.`);
  const reviews = flags.map((row): Review => {
    const value = cellOf(table, row, byLabel ? columns.label : columns.overridden);
    const answer = byLabel ? parseLabel(value) : parseYesNo(value);
    if (answer === undefined && !isMissing(value)) {
      throw rowFault(table, row, `${shown(value)} is not 1 or 0. Leave it blank if nobody has reviewed it.`);
    }
    const overridden = answer === undefined ? undefined : answer === (byLabel ? 0 : 1);
    return { guard: textAt(table, row, columns.guard) ?? 'all', overridden };
  });
  const unreviewed = reviews.every(({ overridden }) => overridden === undefined);
  const none = `${table.name}: no flag has been reviewed, so nothing can be estimated. Fill in "${byLabel ? 'label' : 'overridden'}" with 1 or 0.`;
  return { reviews, warnings: unreviewed ? [...table.warnings, none] : table.warnings };
}
