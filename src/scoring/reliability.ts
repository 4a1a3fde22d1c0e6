import { InputError } from '../domain/errors.ts';
import { eachLevel, type Levels } from './levels.ts';
import { sum } from './moments.ts';
import { type Interval, wilsonInterval } from './wilson.ts';

export interface ReliabilityBin {
  /** Counts from 0; empty bins are left out. */
  bin: number;
  /** The bin's edges; for an equal-mass bin, its lowest and highest forecast. */
  low: number;
  high: number;
  count: number;
  meanForecast: number;
  observedRate: number;
  /** 95% Wilson interval of the observed rate. */
  interval: Interval;
}

/** `binOf` is asked about each level in rising order, and told how many rows lie below it. */
function fill(levels: Levels, bins: number, binOf: (value: number, below: number) => number): ReliabilityBin[] {
  if (!Number.isInteger(bins) || bins < 1) throw new InputError(`bins is ${bins}; give a whole number of 1 or more.`);
  const filled: { bin: number; low: number; high: number; count: number; forecasts: number; positives: number }[] = [];
  let below = 0;
  eachLevel(levels, (value, count, positives) => {
    const bin = Math.min(bins - 1, binOf(value, below));
    below += count;
    const last = filled[filled.length - 1];
    if (last?.bin !== bin) filled.push({ bin, low: value, high: value, count, forecasts: value * count, positives });
    else {
      last.high = value;
      last.count += count;
      last.forecasts += value * count;
      last.positives += positives;
    }
  });
  return filled.map(({ forecasts, positives, ...bin }) => ({
    ...bin,
    meanForecast: forecasts / bin.count,
    observedRate: positives / bin.count,
    interval: wilsonInterval(positives, bin.count),
  }));
}

/** Bin i holds i/B <= p < (i + 1)/B, and the last also 1. */
export function equalWidthBins(levels: Levels, bins: number): ReliabilityBin[] {
  let bin = 0;
  return fill(levels, bins, (value) => {
    // Compared with the edges, since floor(0.29 * 100) is 28.
    while (value >= (bin + 1) / bins) bin++;
    return bin;
  }).map((filled) => ({ ...filled, low: filled.bin / bins, high: (filled.bin + 1) / bins }));
}

const ROUNDING = 1e-9;

/** Cut at the forecasts' quantiles, with equal forecasts kept together, as scikit-learn's `quantile` strategy does. */
export function equalMassBins(levels: Levels, bins: number): ReliabilityBin[] {
  const span = levels.total > 1 ? levels.total - 1 : levels.total;
  return fill(levels, bins, (_, below) => Math.max(0, Math.ceil((below * bins) / span - ROUNDING) - 1));
}

/** The mean over the rows of the gap between their bin's mean forecast and its observed rate. */
export function calibrationError(bins: readonly ReliabilityBin[]): number {
  const gaps = bins.map((bin) => bin.count * Math.abs(bin.meanForecast - bin.observedRate));
  return sum(gaps) / sum(bins.map((bin) => bin.count));
}
