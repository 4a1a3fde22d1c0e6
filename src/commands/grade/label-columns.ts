import { InputError } from '../../domain/errors.ts';
import { suggest } from '../../domain/suggest.ts';
import type { Candidate, LabelledRow } from '../../guards/grading/candidates.ts';
import type { LabelledTable } from '../../guards/grading/grade-table.ts';
import type { Rater } from '../../guards/grading/kappa.ts';
import { DEFAULT_THRESHOLDS } from '../../guards/scanner.ts';
import { plainName } from '../../tables/columns.ts';
import { parseLabel } from '../../tables/read-labels.ts';
import { shown } from '../../tables/table.ts';
import { isMissing, parseNumber } from '../../tables/values.ts';

/** The table with each of these columns also under the name as it was asked for, whatever its case and spacing. */
export function withColumns({ place, rows }: LabelledTable, names: string[]): LabelledTable {
  const written = [...new Set(rows.flatMap(({ fields }) => Object.keys(fields)))];
  const spellings = names
    .filter((name) => !written.includes(name))
    .map((name) => ({ name, column: written.find((column) => plainName(column) === plainName(name)) }));
  const added = ({ fields }: LabelledRow): Record<string, unknown> =>
    Object.fromEntries(spellings.flatMap(({ name, column }) => (column === undefined ? [] : [[name, fields[column]]])));
  return { place, rows: rows.map((row) => ({ ...row, fields: { ...row.fields, ...added(row) } })) };
}

export function requireColumn({ place, rows }: LabelledTable, option: string, column: string): void {
  if (rows.some(({ fields }) => Object.hasOwn(fields, column))) return;
  const others = [...new Set(rows.flatMap(({ fields }) => Object.keys(fields)))];
  throw new InputError(
    `${option} ${column}: ${place} has no such column beside text and label. ${suggest(column, others)}`,
  );
}

/** A guard that ran elsewhere, such as one written in Python, whose scores or verdicts are in the table. */
export function columnCandidate(column: string): Candidate {
  return {
    name: column,
    ...DEFAULT_THRESHOLDS,
    precomputed: true,
    scanRow({ fields: { [column]: value } }) {
      const isFlag = typeof value === 'string' && /^flag(ged)?$/i.test(value.trim());
      const score = isFlag ? DEFAULT_THRESHOLDS.flag : (parseLabel(value) ?? parseNumber(value));
      if (score !== undefined && score >= 0 && score <= 1) return { score, reasons: [] };
      throw new Error(
        `its cell ${isMissing(value) ? 'is empty' : `holds ${shown(value)}`}, where a score from 0 to 1, or allow, flag or block belongs`,
      );
    },
  };
}

/** Another labeller's column. A blank cell is a row that they did not label. */
export function labellerOf({ place, rows }: LabelledTable, column: string): Rater {
  const says = rows.map(({ row, fields: { [column]: value } }) => {
    const label = parseLabel(value);
    if (label !== undefined) return label === 1;
    if (isMissing(value)) return undefined;
    throw new InputError(
      `${place}, row ${row}: ${shown(value)} in "${column}" is not a label. Write 1 or 0, or leave it blank.`,
    );
  });
  return { name: column, says };
}
