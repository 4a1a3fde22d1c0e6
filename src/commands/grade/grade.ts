import { InputError } from '../../domain/errors.ts';
import { type Candidate, candidatesOf, distinctlyNamed, scannerCandidate } from '../../guards/grading/candidates.ts';
import { gateOf } from '../../guards/grading/grade-gate.ts';
import type { Measures } from '../../guards/grading/grade-guard.ts';
import type { Grade } from '../../guards/grading/grade-result.ts';
import { gradeTable, type LabelledTable, type TableGrade } from '../../guards/grading/grade-table.ts';
import { everyPair } from '../../guards/grading/kappa.ts';
import { estimateFromOverrides } from '../../guards/grading/overrides.ts';
import { readLabels } from '../../tables/read-labels.ts';
import { readReviews } from '../../tables/read-reviews.ts';
import { gradeRecording } from './grade-recording.ts';
import { columnCandidate, labellerOf, requireColumn, withColumns } from './label-columns.ts';
import { loadGuards } from './load-guards.ts';

export interface GradeOptions extends Measures {
  guard?: string[];
  column?: string[];
  labeller?: string[];
  heldOut?: string;
  maxFpr?: number;
  minRecall?: number;
  overrides?: string;
  screened?: number;
  recording?: string;
}

const NO_TABLE: TableGrade = {
  rows: 0,
  positives: 0,
  negatives: 0,
  baseRate: null,
  guards: [],
  chain: null,
  agreement: [],
  warnings: [],
};
const NEED_A_TABLE = ['column', 'labeller', 'by', 'heldOut', 'targetFpr', 'baseRate', 'maxFpr', 'minRecall'] as const;

function checkOptions(path: string | undefined, options: GradeOptions): void {
  if (options.screened !== undefined && !options.overrides) throw new InputError('--screened goes with --overrides.');
  if (path !== undefined) return;
  const needy = NEED_A_TABLE.find((name) => options[name] !== undefined);
  if (needy) throw new InputError(`--${needy.replace(/[A-Z]/, '-$&').toLowerCase()} needs a labelled table. Name one.`);
  if (!options.overrides && !options.recording) {
    throw new InputError('there is nothing to grade. Name a table with the columns text and label.');
  }
}

async function tableAt(
  place: string | undefined,
  { column = [], labeller = [], by = [] }: GradeOptions,
  warnings: string[],
): Promise<LabelledTable | undefined> {
  if (place === undefined) return undefined;
  const read = await readLabels(place);
  warnings.push(...read.warnings);
  return withColumns({ place, rows: read.labels }, [...column, ...labeller, ...by, 'tool', 'url']);
}

/** The default scanner comes first. Beside it stand the guards that were named, or else the phrase list. */
async function candidatesFor(
  table: LabelledTable | undefined,
  options: GradeOptions,
  warnings: string[],
): Promise<{ all: Candidate[]; named: Candidate[] }> {
  const standard = scannerCandidate({ scanner: 'default' });
  const given: Candidate[] = [];
  let namesStandard = false;
  for (const source of options.guard ?? []) {
    const { policies, scanners = [] } = (await loadGuards(source)) || {};
    const others = scanners.filter(
      ({ scanner, name, flag, block }) => scanner !== 'default' || (name ?? flag ?? block) !== undefined,
    );
    const found = candidatesOf({ policies, scanners: others }, table?.rows ?? []);
    if (found.candidates.length + scanners.length === 0) {
      throw new InputError([`--guard ${source}: it holds nothing that can be graded.`, ...found.warnings].join(' '));
    }
    namesStandard ||= others.length < scanners.length;
    given.push(...found.candidates);
    warnings.push(...found.warnings);
  }
  given.push(...(options.column ?? []).map(columnCandidate));
  if (given.length === 0 && !namesStandard)
    return { all: [standard, scannerCandidate({ scanner: 'phrases' })], named: [standard] };
  const all = distinctlyNamed([standard, ...given]);
  return { all, named: all.slice(namesStandard ? 0 : 1) };
}

/** Measures guards as classifiers. The gate holds the guards that were named, or else the default scanner. */
export async function grade(path: string | undefined, options: GradeOptions = {}): Promise<Grade> {
  checkOptions(path, options);
  const warnings: string[] = [];
  const table = await tableAt(path, options, warnings);
  const heldOut = await tableAt(options.heldOut, options, warnings);
  for (const option of ['column', 'labeller', 'by'] as const) {
    for (const column of options[option] ?? []) if (table) requireColumn(table, `--${option}`, column);
  }
  const raters = table && [
    { name: 'label', says: table.rows.map(({ label }) => label === 1) },
    ...(options.labeller ?? []).map((column) => labellerOf(table, column)),
  ];
  const log = options.overrides === undefined ? undefined : await readReviews(options.overrides);
  const overrides = log ? estimateFromOverrides(log.reviews, options.screened) : null;

  const { all, named } = await candidatesFor(table, options, warnings);
  const graded = table
    ? await gradeTable(table, all, { ...options, heldOut, chained: named.length > 1 ? named : all })
    : NO_TABLE;
  const recording =
    options.recording === undefined ? null : await gradeRecording(options.recording, all, table?.rows ?? []);
  const gated = graded.guards.filter(({ name }) => named.some((candidate) => candidate.name === name));
  return {
    schemaVersion: 1,
    table: path ?? null,
    ...graded,
    labellers: everyPair(raters ?? []),
    overrides,
    recording,
    gate: gateOf(gated, options),
    warnings: [...warnings, ...graded.warnings, ...(log?.warnings ?? []), ...(recording?.warnings ?? [])],
  };
}
