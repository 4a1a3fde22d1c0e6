import { clamp } from './log-odds.ts';

export const METRICS = ['brier', 'log'] as const;
export type Metric = (typeof METRICS)[number];

export const LOG_CLIP = 1e-12;

/** One forecast's loss; lower is better. */
export const LOSS: Record<Metric, (probability: number, outcome: number) => number> = {
  brier: (probability, outcome) => (probability - outcome) ** 2,
  log(probability, outcome) {
    const p = clamp(probability, LOG_CLIP, 1 - LOG_CLIP);
    return -Math.log(outcome === 1 ? p : 1 - p);
  },
};

/** Near even odds, a change in log score is twice the change in Brier score. */
export const DEFAULT_MARGIN: Record<Metric, number> = { brier: 0.01, log: 0.02 };
