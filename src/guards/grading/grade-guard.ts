import { groupBy } from '../../scoring/group-by.ts';
import { ascending, mean } from '../../scoring/moments.ts';
import { outcomeOf } from '../scanner.ts';
import { type Candidate, type LabelledRow, orFail } from './candidates.ts';
import { type Confusion, confusionOf, precisionAt, type Rate } from './confusion.ts';
import { halves, type SweepPoint, sweepOf, type TargetThreshold, thresholdFor } from './thresholds.ts';

export interface Judged extends LabelledRow {
  score: number;
  outcome: 'allow' | 'flag' | 'block';
  /** Flagged counts as positive. */
  positive: boolean;
  reasons: string[];
  milliseconds: number;
}

export interface GuardGrade extends Confusion {
  name: string;
  /** `block` is null for a guard that only flags. */
  thresholds: { flag: number; block: number | null };
  /** The same counts, were only a block to count as positive. */
  blocking: Confusion;
  wrong: Pick<Judged, 'row' | 'label' | 'outcome' | 'score' | 'reasons' | 'text'>[];
  sweep: SweepPoint[];
  target: TargetThreshold;
  precisionAtBaseRate: Rate | null;
  groups: (Confusion & { column: string; value: string })[];
  /** Milliseconds a row, one row at a time. Null for verdicts read from a column. */
  latency: { median: number; p95: number; mean: number } | null;
}

export interface Measures {
  /** The false-positive rate to find a threshold for. The default is 0.05. */
  targetFpr?: number;
  /** The share of real texts that should be blocked. */
  baseRate?: number;
  /** Columns to break the counts down by. */
  by?: string[];
}

/** One row at a time, so that a latency is the guard's own. */
export async function judgeRows(candidate: Candidate, rows: LabelledRow[], place: string): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const row of rows) {
    let milliseconds = 0;
    const scan = await orFail(candidate.name, `${place}, row ${row.row}`, async () => {
      const start = performance.now();
      const answer = await candidate.scanRow(row);
      milliseconds = performance.now() - start;
      return answer;
    });
    const outcome = outcomeOf(scan, candidate);
    judged.push({
      ...row,
      score: scan.score,
      reasons: scan.reasons,
      outcome,
      positive: outcome !== 'allow',
      milliseconds,
    });
  }
  return judged;
}

/** The nearest-rank quantile of sorted values. */
export function quantile(sorted: number[], share: number): number {
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? 0;
}

export function gradeOf(
  candidate: Candidate,
  rows: Judged[],
  heldOut: Judged[] | undefined,
  measures: Measures,
): GuardGrade {
  const { targetFpr = 0.05, baseRate, by = [] } = measures;
  const confusion = confusionOf(rows);
  const times = ascending(rows.map(({ milliseconds }) => milliseconds));
  const [choosing, judging] = heldOut ? [rows, heldOut] : halves(rows);
  return {
    name: candidate.name,
    ...confusion,
    thresholds: { flag: candidate.flag, block: Number.isFinite(candidate.block) ? candidate.block : null },
    blocking: confusionOf(rows.map(({ label, outcome }) => ({ label, positive: outcome === 'block' }))),
    wrong: rows
      .filter(({ label, positive }) => positive !== (label === 1))
      .map(({ row, label, outcome, score, reasons, text }) => ({ row, label, outcome, score, reasons, text })),
    sweep: sweepOf(rows),
    target: thresholdFor(targetFpr, choosing, judging),
    precisionAtBaseRate: baseRate === undefined ? null : precisionAt(baseRate, confusion),
    groups: by.flatMap((column) =>
      Array.from(
        groupBy(rows, ({ fields }) => String(fields[column] ?? '')),
        ([value, group]) => ({ column, value, ...confusionOf(group) }),
      ),
    ),
    latency: candidate.precomputed
      ? null
      : { median: quantile(times, 0.5), p95: quantile(times, 0.95), mean: mean(times) },
  };
}
