import type { Report } from './report.ts';

export interface Recorded {
  questions: number;
  searches: number;
  documents: number;
  modelCalls: number;
}

/** How a second live run differed from the first. */
export interface Drift {
  days: number;
  /** The share of the second run's documents that the first had not seen. */
  newDocuments: number;
  /** The mean distance between the two forecasts of a question. */
  meanShift: number;
  /** The first run's, then the second's. */
  brier: [number | null, number | null];
}

/** The comparison on frozen evidence, with what led up to it. */
export interface DemoReport extends Report {
  demo: { recorded: Recorded; drift: Drift };
}
