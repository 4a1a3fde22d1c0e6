import { sha256 } from './hash.ts';
import { canonicalJson } from './json.ts';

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

/** The same for as long as the question asks the same thing. Its cluster and its date of resolution may be corrected. */
export function questionHash({ outcome, cluster, resolvesAt, ...asked }: Question): string {
  return sha256(canonicalJson(asked));
}

export interface Resolution {
  schemaVersion: 1;
  /** The questions whose outcome is now different; null is unresolved. */
  changes: { question: string; from: Outcome | null; to: Outcome | null; note: string | null }[];
  /** Rows that changed no outcome. */
  unchanged: number;
  /** Ids in the table that the recording lacks. */
  unknown: string[];
  /** Questions of the recording that still have no outcome. */
  unresolved: number;
  warnings: string[];
}
