import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import { functionOf, knownKeys } from '../domain/validate.ts';
import { cellOf, findColumn } from './columns.ts';
import { CLUSTER, QUESTION_ID } from './known-columns.ts';
import { OUTCOME } from './outcome-columns.ts';
import { forecastBenchQuestions } from './published/forecastbench.ts';
import { metaculusPosts } from './published/metaculus.ts';
import { namedColumn } from './selection.ts';
import { type Column, isBlank, type Layout, shown, type Table } from './table.ts';

const name = z.string().min(1, 'must not be empty');
const column = name.nullable().optional();
const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const rangeColumns = knownKeys({
  min: name,
  max: name,
  openBelow: column,
  openAbove: column,
  zeroPoint: column,
  step: column,
});

export const questionFileSchema = knownKeys({
  file: name,
  columns: knownKeys({
    ...{ id: column, text: name.optional(), outcome: column, asOf: column, resolvesAt: column, cluster: column },
    ...{ kind: name.optional(), options: name.optional(), range: z.union([name, rangeColumns]).optional() },
  })
    .optional()
    .describe("The table's name for each of ours, or a path such as market.close. Null for none."),
  where: z
    .union(
      [
        functionOf<(row: Record<string, unknown>) => unknown>(),
        z.record(z.string(), z.union([scalar, z.array(scalar)])),
      ],
      "give the values to keep, as { level: 'hard' }, or a function of the row",
    )
    .optional(),
  fields: z.array(name).optional().describe('The only other columns that reach the pipeline.'),
});
export type QuestionFile = z.input<typeof questionFileSchema>;
export type QuestionSelection = Omit<z.output<typeof questionFileSchema>, 'file'>;
type Mapping = NonNullable<QuestionSelection['columns']>;

/** The names that are understood without `columns`. */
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

export type QuestionColumns = Record<keyof typeof COLUMNS, string[]>;

export function questionLayout(mapping: Mapping): Layout {
  const columns: Record<string, Column> = { ...COLUMNS, outcome: OUTCOME };
  for (const [ours, theirs] of Object.entries(mapping)) {
    if (typeof theirs === 'string') columns[ours] = { ...columns[ours], names: [theirs, ...theirs.split('.', 1)] };
  }
  return { what: 'questions', columns, published: [forecastBenchQuestions, metaculusPosts] };
}

/** Undefined where `mapping` does not say. */
export function mappedColumn(table: Table, mapping: Mapping, ours: keyof Mapping): string[] | undefined {
  const theirs = mapping[ours];
  if (theirs === null) return [];
  return typeof theirs === 'string' ? namedColumn(table, theirs, `columns.${ours}`) : undefined;
}

/** `taken` are columns known to hold something else. */
export function findQuestionColumns(table: Table, mapping: Mapping, taken: string[]): QuestionColumns {
  const keys = Object.keys(COLUMNS) as (keyof QuestionColumns)[];
  const found = Object.fromEntries(keys.map((key) => [key, mappedColumn(table, mapping, key)]));
  for (const key of keys) {
    found[key] ??= findColumn(table, COLUMNS[key], [...taken, ...Object.values(found).flatMap((names) => names ?? [])]);
  }
  if (found.text?.length) return found as QuestionColumns;
  const names = table.columns.slice(0, 12).map(shown).join(', ');
  const fix = `Rename the one that holds the question, or name it: questions: { file, columns: { text: '...' } }.`;
  throw new InputError(`${table.name}: there is no "text" column among ${names}. ${fix}`);
}

function gatherRange(table: Table, parts: z.output<typeof rangeColumns>): { ranges: unknown[]; used: string[] } {
  const columns = Object.entries(parts).flatMap(([part, theirs]) =>
    theirs ? [{ part, spellings: namedColumn(table, theirs, `columns.range.${part}`) }] : [],
  );
  const ranges = table.rows.map((row) => {
    const range: Record<string, unknown> = {};
    for (const { part, spellings } of columns) {
      const value = cellOf(table, row, spellings);
      if (value !== undefined) range[part] = value;
    }
    return isBlank(range.min) && isBlank(range.max) ? undefined : range;
  });
  return { ranges, used: columns.flatMap(({ spellings }) => spellings) };
}

/** Puts `kind`, `options` and `range` under those names, in place of the columns that `mapping` gives for them. */
export function renameKindColumns(table: Table, mapping: Mapping): void {
  for (const ours of ['kind', 'options', 'range'] as const) {
    const theirs = mapping[ours];
    if (theirs === undefined) continue;
    const gathered = typeof theirs === 'object' ? gatherRange(table, theirs) : undefined;
    const used = gathered?.used ?? mappedColumn(table, mapping, ours) ?? [];
    table.rows = table.rows.map((row, at) => {
      const value = gathered ? gathered.ranges[at] : cellOf(table, row, used);
      return { ...row, cells: { ...row.cells, [ours]: value } };
    });
    table.columns = [...table.columns.filter((one) => one !== ours && !used.includes(one)), ours];
  }
}
