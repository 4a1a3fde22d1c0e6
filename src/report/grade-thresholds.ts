import type { GuardGrade } from '../guards/grading/grade-guard.ts';
import { thinned } from '../guards/grading/thresholds.ts';
import { type Block, paragraph, section, table } from './blocks.ts';
import { counted } from './figures.ts';
import { share, withInterval } from './grade-figures.ts';

const BAR = 12;
const SWEEP_ROWS = 8;

function targetOf({ target: { falsePositiveRate, threshold, chosenOn, heldOut } }: GuardGrade): Block {
  const aim = `false positives within ${Number((100 * falsePositiveRate).toPrecision(6))}%`;
  if (threshold === null || !heldOut) {
    return paragraph(
      `No threshold that flags anything is shown to keep ${aim} on the ${counted(chosenOn, 'row')} that choose it.`,
    );
  }
  const judged = counted(heldOut.tp + heldOut.fp + heldOut.fn + heldOut.tn, 'held-out row');
  const rates = `recall is ${withInterval(heldOut.recall, heldOut.intervals.recall)} and false positives are ${withInterval(heldOut.falsePositiveRate, heldOut.intervals.falsePositiveRate)}`;
  return paragraph(
    `For ${aim}, flag from ${threshold}, as chosen on ${counted(chosenOn, 'row')}. On ${judged}, ${rates}.`,
  );
}

export function thresholdBlocks(guard: GuardGrade, { bars }: { bars: boolean }): Block[] {
  const bar = (rate: number | null): string =>
    bars ? `${'█'.repeat(Math.round((rate ?? 0) * BAR)).padEnd(BAR, '·')} ${share(rate)}` : share(rate);
  const points = table(thinned(guard.sweep, SWEEP_ROWS), {
    '>flag from': ({ threshold }) => Number(threshold.toPrecision(4)),
    recall: ({ recall }) => bar(recall),
    'false positives': ({ falsePositiveRate }) => bar(falsePositiveRate),
    '>precision': ({ precision }) => share(precision),
  });
  // A guard that only says yes or no has no threshold to choose.
  return guard.sweep.some(({ threshold }) => threshold < 1)
    ? section(`Thresholds of ${guard.name}`, [points, targetOf(guard)])
    : [];
}
