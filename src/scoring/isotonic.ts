import { eachLevel, type Levels } from './levels.ts';

/** Forecasts from `low` to `high` came true at `observedRate`. */
export interface IsotonicStep {
  low: number;
  high: number;
  count: number;
  observedRate: number;
}

/** The rising step function nearest to the outcomes, by pooling adjacent violators. */
export function isotonicSteps(levels: Levels): IsotonicStep[] {
  const blocks: { low: number; high: number; count: number; positives: number }[] = [];
  eachLevel(levels, (value, count, positives) => {
    const block = { low: value, high: value, count, positives };
    for (
      let last = blocks.at(-1);
      last && last.positives * block.count >= block.positives * last.count;
      last = blocks.at(-1)
    ) {
      block.low = last.low;
      block.count += last.count;
      block.positives += last.positives;
      blocks.pop();
    }
    blocks.push(block);
  });
  return blocks.map(({ positives, ...step }) => ({ ...step, observedRate: positives / step.count }));
}
