import type { ParsedRequest } from './http.ts';
import type { Document, Lookup, ModelCall, Usage } from './provider.ts';

/** What a trial is about to do. `live` is false where the recording will answer, so that nothing is spent. */
export type GuardedCall =
  | { kind: 'request'; request: ParsedRequest; live: boolean; provider?: string; lookup?: Lookup }
  | { kind: 'model'; request: ParsedRequest; live: boolean; call: ModelCall }
  | { kind: 'tool'; name: string; arguments: unknown };

export interface GuardDecision {
  policy: string;
  outcome: 'allow' | 'flag' | 'block';
  /** False in shadow mode, where a block is only logged. */
  enforced: boolean;
  /** The tool's name, or the URL of the request or document. */
  subject: string;
  reason: string;
  score?: number;
  /** The text that was judged, kept for flagged and blocked documents so that it can be labelled. */
  text?: string;
}

export interface Admission {
  /** Why the call must not run. */
  refusal?: string;
  /** Called once when an admitted model call ends, with what it used where that is known. */
  settle?(usage: Usage | null): void;
}

/** A configuration's guards, as one trial meets them. */
export interface TrialGuard {
  /** Throws BudgetError to stop the whole run. */
  admit(call: GuardedCall): Promise<Admission>;
  /** The documents that the pipeline may see, in order. Absent when no guard reads documents. */
  screen?(documents: Document[]): Promise<Document[]>;
  readonly decisions: GuardDecision[];
}
