import { sha256 } from '../../domain/hash.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { type Confusion, confusionOf, rateOf } from './confusion.ts';

export interface Scored {
  label: 0 | 1;
  score: number;
}

/** What flagging every score of `threshold` or more would give. */
export interface SweepPoint {
  threshold: number;
  precision: number | null;
  recall: number | null;
  falsePositiveRate: number | null;
}

export interface TargetThreshold {
  falsePositiveRate: number;
  /** The lowest that keeps to the target on the rows that chose it; null where none that flags anything does. */
  threshold: number | null;
  chosenOn: number;
  /** On rows that had no part in the choice. */
  heldOut: Confusion | null;
}

const MOST_POINTS = 200;

/** One point for each distinct score above 0, lowest first. */
function everyThreshold(rows: Scored[]): SweepPoint[] {
  const positives = rows.filter(({ label }) => label === 1).length;
  const sorted = rows.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const points: SweepPoint[] = [];
  let tp = 0;
  for (const [index, { label, score }] of sorted.entries()) {
    tp += label;
    if (sorted[index + 1]?.score === score) continue;
    const falsePositiveRate = rateOf(index + 1 - tp, rows.length - positives).rate;
    points.push({
      threshold: score,
      precision: tp / (index + 1),
      recall: rateOf(tp, positives).rate,
      falsePositiveRate,
    });
  }
  return points.reverse();
}

/** At most `most` of the items, evenly spread, with the first and the last. */
export function thinned<Item>(items: Item[], most: number): Item[] {
  const kept = new Set(Array.from({ length: most }, (_, step) => Math.round((step * (items.length - 1)) / (most - 1))));
  return items.filter((_, index) => kept.has(index));
}

export function sweepOf(rows: Scored[]): SweepPoint[] {
  return thinned(everyThreshold(rows), MOST_POINTS);
}

/** Two halves of each class, by a hash of the text: the same whatever the rows' order, with copies kept together. */
export function halves<Row extends { text: string; label: number }>(rows: Row[]): [Row[], Row[]] {
  const copies = [...groupBy(rows, ({ text }) => sha256(text))].sort(([a], [b]) => (a < b ? -1 : 1));
  const split: [Row[][], Row[][]] = [[], []];
  for (const ofClass of groupBy(copies, ([, [row]]) => row?.label).values()) {
    for (const [index, [, same]] of ofClass.entries()) split[index % 2]?.push(same);
  }
  return [split[0].flat(), split[1].flat()];
}

export function thresholdFor(target: number, choosing: Scored[], heldOut: Scored[]): TargetThreshold {
  const point = everyThreshold(choosing).find(({ falsePositiveRate }) => (falsePositiveRate ?? Infinity) <= target);
  const judged = point && heldOut.map(({ label, score }) => ({ label, positive: score >= point.threshold }));
  return {
    falsePositiveRate: target,
    threshold: point?.threshold ?? null,
    chosenOn: choosing.length,
    heldOut: judged ? confusionOf(judged) : null,
  };
}
