import type { Interval } from '../scoring/wilson.ts';
import { percent } from './figures.ts';

/** Rates on real traffic are small, so one under 1% gets a second place. */
export function share(rate: number | null): string {
  return percent(rate, rate !== null && rate > 0 && rate < 0.01 ? 2 : 1);
}

/** "85.0% (70.9-92.9)". */
export function withInterval(rate: number | null, interval: Interval | null): string {
  const ends = interval?.map((end) => (end === 0 || end === 1 ? 100 * end : share(end).slice(0, -1)));
  return rate === null || !ends ? share(rate) : `${share(rate)} (${ends.join('-')})`;
}
