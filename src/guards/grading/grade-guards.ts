import * as z from 'zod';
import { InputError } from '../../domain/errors.ts';
import { knownKeys, validate } from '../../domain/validate.ts';
import { type Guards, guardListsSchema } from '../guards-schema.ts';
import { candidatesOf, distinctlyNamed } from './candidates.ts';
import type { Measures } from './grade-guard.ts';
import { gradeTable, type TableGrade } from './grade-table.ts';

const rowsSchema = z
  .array(
    z.looseObject({ text: z.string(), label: z.literal([0, 1, false, true], 'expected 1 (should be blocked) or 0') }),
  )
  .min(1, 'there are none. Give at least one { text, label }');

const measuresSchema = knownKeys({
  targetFpr: z.number().min(0).max(1).optional(),
  baseRate: z.number().gt(0).lt(1).optional(),
  by: z.array(z.string()).optional(),
});

/**
 * Grades guards as classifiers; a flag counts as positive. It rejects on a bad label, and on a guard that throws.
 *
 * @example (await gradeGuards([{ text: 'Rates rose.', label: 0 }], { scanners: ['default'] })).guards[0].tn // 1
 */
export async function gradeGuards(
  rows: readonly { text: string; label: number | boolean; [field: string]: unknown }[],
  guards: Guards = { scanners: ['default'] },
  measures: Measures = {},
): Promise<TableGrade> {
  const labelled = validate(rowsSchema, rows, 'labelled rows').map(
    ({ text, label, ...fields }, index) => ({ row: index + 1, text, label: label ? 1 : 0, fields }) as const,
  );
  const { candidates, warnings } = candidatesOf(validate(guardListsSchema, guards, 'guards'), labelled);
  if (candidates.length === 0) throw new InputError(['guards: there is nothing to grade.', ...warnings].join(' '));
  const grade = await gradeTable(
    { place: 'the table', rows: labelled },
    distinctlyNamed(candidates),
    validate(measuresSchema, measures, 'measures'),
  );
  return { ...grade, warnings: [...warnings, ...grade.warnings] };
}
