import { groupBy } from '../../scoring/group-by.ts';
import type { Candidate, LabelledRow } from './candidates.ts';
import { type Confusion, confusionOf } from './confusion.ts';
import { type GuardGrade, gradeOf, type Judged, judgeRows, type Measures } from './grade-guard.ts';
import { type Agreement, everyPair } from './kappa.ts';

export interface LabelledTable {
  /** What messages call it. */
  place: string;
  rows: LabelledRow[];
}

/** Guards in a row: a text is positive when any of them flags it. */
export interface Chain extends Confusion {
  names: string[];
  /** 1 - (1 - a)(1 - b)...: what the chain would give if its guards erred independently. */
  ifIndependent: { recall: number | null; falsePositiveRate: number | null };
}

export interface TableGrade {
  rows: number;
  positives: number;
  negatives: number;
  baseRate: number | null;
  guards: GuardGrade[];
  chain: Chain | null;
  /** Between each pair of guards. */
  agreement: Agreement[];
  warnings: string[];
}

function chainOf(members: { grade: GuardGrade; judged: Judged[] }[], rows: LabelledRow[]): Chain {
  const anyOf = (rate: 'recall' | 'falsePositiveRate'): number | null =>
    members.some(({ grade }) => grade[rate] === null)
      ? null
      : 1 - members.reduce((passing, { grade }) => passing * (1 - (grade[rate] ?? 0)), 1);
  return {
    names: members.map(({ grade }) => grade.name),
    ...confusionOf(
      rows.map(({ label }, at) => ({ label, positive: members.some(({ judged }) => judged[at]?.positive) })),
    ),
    ifIndependent: { recall: anyOf('recall'), falsePositiveRate: anyOf('falsePositiveRate') },
  };
}

function warningsAbout({ place, rows }: LabelledTable, heldOut: LabelledTable | undefined): string[] {
  const warnings: string[] = [];
  const has = (wanted: number): boolean => rows.some(({ label }) => label === wanted);
  if (!has(0))
    warnings.push(
      `${place} has one class: every label is 1, so the false-positive rate is undefined and precision says nothing. Add rows labelled 0.`,
    );
  if (!has(1))
    warnings.push(
      `${place} has one class: every label is 0, so recall is undefined and precision says nothing. Add rows labelled 1.`,
    );
  const byText = groupBy(rows, ({ text }) => text);
  const disputed = [...byText.values()].find((same) => new Set(same.map(({ label }) => label)).size > 1);
  if (disputed) {
    const places = disputed.slice(0, 5).map(({ row }) => row);
    warnings.push(
      `${place} gives one text both labels (rows ${places.join(', ')}), so a guard that reads only the text must get one wrong.`,
    );
  } else if (byText.size < rows.length) {
    warnings.push(
      `${place} repeats a text in ${rows.length - byText.size} of its rows, which makes the intervals too narrow.`,
    );
  }
  const shared = heldOut?.rows.filter(({ text }) => byText.has(text)).length;
  if (shared) warnings.push(`${heldOut?.place} shares ${shared} of its rows with ${place}, so those are not held out.`);
  return warnings;
}

/** Grades each candidate on the table. `chained` are those whose combined rates are wanted; by default, all. */
export async function gradeTable(
  table: LabelledTable,
  candidates: Candidate[],
  { heldOut, chained = candidates, ...measures }: Measures & { heldOut?: LabelledTable; chained?: Candidate[] },
): Promise<TableGrade> {
  const graded = [];
  for (const candidate of candidates) {
    const judged = await judgeRows(candidate, table.rows, table.place);
    const others = heldOut && (await judgeRows(candidate, heldOut.rows, heldOut.place));
    graded.push({ candidate, judged, grade: gradeOf(candidate, judged, others, measures) });
  }
  const positives = table.rows.filter(({ label }) => label === 1).length;
  const members = graded.filter(({ candidate }) => chained.includes(candidate));
  return {
    rows: table.rows.length,
    positives,
    negatives: table.rows.length - positives,
    baseRate: measures.baseRate ?? null,
    guards: graded.map(({ grade }) => grade),
    chain: members.length > 1 ? chainOf(members, table.rows) : null,
    agreement: everyPair(
      graded.map(({ grade, judged }) => ({ name: grade.name, says: judged.map(({ positive }) => positive) })),
    ),
    warnings: warningsAbout(table, heldOut),
  };
}
