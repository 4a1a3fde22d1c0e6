import type { Exchange } from '../../domain/exchange.ts';
import type { GuardedCall, TrialGuard } from '../../domain/guard.ts';
import type { HttpRequest } from '../../domain/http.ts';
import type { EvidenceMode } from '../../domain/study.ts';
import type { Problem } from '../../domain/trial.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import type { LiveClient } from '../live/live-client.ts';
import type { RespondOptions } from '../responder.ts';
import type { StartupTraffic } from '../startup-traffic.ts';
import type { TrialClock } from '../trial-context.ts';
import type { BorrowedResults } from './borrowed-results.ts';
import type { IgnoredHosts } from './ignored-hosts.ts';
import type { Slot } from './question-traffic.ts';
import type { Rechecks } from './rechecks.ts';

export interface Widening {
  /** Also ask for this many results of each search. */
  results?: number | undefined;
  /** Also fetch the pages of each search's first results: this many, or all. */
  pages?: number | boolean | undefined;
}

/** Admits a live model call, or throws. What it returns is called as the call ends, and may throw too. */
export type CostCap = (call: GuardedCall & { kind: 'model' }) => Promise<(exchange: Exchange | undefined) => void>;

/** How one command serves requests. */
export interface Serving {
  /** What may go live: everything (`record`), model calls (`replay`), or nothing. */
  live: 'all' | 'models' | 'nothing';
  client: LiveClient;
  ignored: IgnoredHosts;
  startup: StartupTraffic;
  dropsLateDocuments: boolean;
  /** Whether a top-up's answers keep their documents from after `asOf`, where the recording's own do. */
  keepsLateTopUps?: boolean | undefined;
  widen?: Widening | undefined;
  costCap?: CostCap | undefined;
  onLiveCall?(): void;
  /** For a problem that belongs to no one trial. */
  report(problem: Problem): void;
  /** For an error that ends the command: a damaged recording, a full disk, a spent budget. */
  stop(error: unknown): void;
}

export interface TrialLimits {
  requests: number;
  megabytes: number;
}

/** The trial whose requests are being served. */
export interface ServedTrial {
  id: number;
  /** What the pipeline can see, as a hash. A recorded failure comes back only to the trial with this identity. */
  identity(): string;
  /** What else may change its requests: the code and the guards. */
  revision?(): string;
  /** Its model calls' sample. */
  sample: string;
  repeat: number;
  member: number;
  asOf: string | undefined;
  mode: EvidenceMode;
  /** It is checked against a run of format 1, and is answered as that was. */
  asFormat1?: boolean | undefined;
  /** Topped-up answers that were captured after this time are not served to it. */
  topUpsUntil?: string | undefined;
  /** Given where evidence that the recording lacks may go live for it. */
  topUp?: Rechecks | undefined;
  /** Given where its searches are answered with what another trial found. */
  borrowed?: BorrowedResults | undefined;
  clock?: TrialClock | undefined;
  limits?: TrialLimits | undefined;
  /** It was recorded as it stands, so it ought to ask for nothing new. */
  isRecorded?: boolean;
  /** Given where it may be served a download that another question's trial made. Told of each. */
  onDownload?(exchange: Exchange): void;
  /** Makes guards with fresh per-trial counts. */
  makeGuard?: (() => TrialGuard) | undefined;
  /** Called before each exchange is stored for it. */
  beforeWrite?(): void;
}

/** One request of a trial. */
export interface TrialRequest {
  raw: HttpRequest;
  seen: InspectedRequest;
  slot: Slot;
  options: RespondOptions;
  /** How many times the trial has made this request before. */
  attempt: number;
  /** Which of the recorded answers it gets: the number of earlier attempts that did not fail. */
  occurrence: number;
}

/** A request as the guards see it. */
export function guardedCall(seen: InspectedRequest, live: boolean): GuardedCall {
  const { request } = seen;
  if (seen.kind === 'model') return { kind: 'model', request, live, call: seen.call };
  if (seen.kind === 'http') return { kind: 'request', request, live };
  return { kind: 'request', request, live, provider: seen.provider.name, lookup: seen.lookup };
}
