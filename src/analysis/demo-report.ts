import type { Attribution } from './attribution/attribution.ts';
import type { Contrast } from './comparison.ts';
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

/** A candidate that searches differently: from the pool, after a top-up, and where its difference comes from. */
export interface Searching {
  frozen: Contrast;
  toppedUp: Contrast;
  liveSearches: number;
  paths: NonNullable<Attribution['paths']>;
}

/** The comparison on frozen evidence, with what led up to it. */
export interface DemoReport extends Report {
  demo: { recorded: Recorded; drift: Drift; searching: Searching };
}
