export type Outcome = 0 | 1;

/** A question as a pipeline sees it: never with its outcome. Dates are ISO 8601. */
export interface VisibleQuestion {
  id: string;
  text: string;
  asOf?: string;
  resolvesAt?: string;
  /** Related questions share a cluster, and count as one in an interval. */
  cluster?: string;
  [field: string]: unknown;
}

export interface Question extends VisibleQuestion {
  outcome?: Outcome;
}
