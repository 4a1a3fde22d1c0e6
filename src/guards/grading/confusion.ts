import { type Interval, wilsonInterval } from '../../scoring/wilson.ts';

export interface Confusion {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
  /** A rate with nothing to divide by is null. */
  precision: number | null;
  recall: number | null;
  falsePositiveRate: number | null;
  /** 95% Wilson intervals. */
  intervals: Record<'precision' | 'recall' | 'falsePositiveRate', Interval | null>;
}

export interface Rate {
  rate: number | null;
  interval: Interval | null;
}

export function rateOf(count: number, total: number): Rate {
  return total > 0 ? { rate: count / total, interval: wilsonInterval(count, total) } : { rate: null, interval: null };
}

export function confusionOf(rows: { label: 0 | 1; positive: boolean }[]): Confusion {
  const count = (label: number, positive: boolean): number =>
    rows.filter((row) => row.label === label && row.positive === positive).length;
  const [tp, fp, fn, tn] = [count(1, true), count(0, true), count(1, false), count(0, false)];
  const [precision, recall, falsePositives] = [rateOf(tp, tp + fp), rateOf(tp, tp + fn), rateOf(fp, fp + tn)];
  return {
    ...{ tp, fp, fn, tn },
    precision: precision.rate,
    recall: recall.rate,
    falsePositiveRate: falsePositives.rate,
    intervals: { precision: precision.interval, recall: recall.interval, falsePositiveRate: falsePositives.interval },
  };
}

/**
 * Precision where a share b of texts should be blocked, by Bayes' rule: rb / (rb + f(1 - b)). Recall 0.9 and a
 * false-positive rate of 0.05 give 0.154 at b = 0.01. The range takes both rates at the ends of their intervals, since
 * no false positive in 40 rows is weak evidence of none in 40,000.
 */
export function precisionAt(baseRate: number, { recall, falsePositiveRate, intervals }: Confusion): Rate {
  if (recall === null || falsePositiveRate === null || !intervals.recall || !intervals.falsePositiveRate) {
    return { rate: null, interval: null };
  }
  const bayes = (r: number, f: number): number | null =>
    r + f > 0 ? (r * baseRate) / (r * baseRate + f * (1 - baseRate)) : null;
  const [[lowR, highR], [lowF, highF]] = [intervals.recall, intervals.falsePositiveRate];
  return { rate: bayes(recall, falsePositiveRate), interval: [bayes(lowR, highF) ?? 0, bayes(highR, lowF) ?? 1] };
}
