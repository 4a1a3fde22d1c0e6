import type { AnswerValue } from './answer.ts';
import type { GuardDecision } from './guard.ts';
import type { JsonObject } from './json.ts';
import type { Usage } from './provider.ts';

/** How one request was answered. `exact` also covers a model call that was reused. */
export type Served = 'live' | 'exact' | 'pool' | 'fixed' | 'none' | 'missed' | 'stale' | 'refused';

export interface Tally {
  evidence: { live: number; exact: number; pool: number; fixed: number; none: number; missed: number; refused: number };
  modelCalls: { live: number; replayed: number; stale: number };
  /** Of the searches that the pool answered, how many asked with other settings, or for more, than any recorded one. */
  unmatched?: number;
  /** How long it waited for models, as their calls took when they were recorded. Calls made at once count once. */
  modelMs?: number;
}

/** A trial's calls to one model, as the request named it. */
export interface ModelUse {
  model: string;
  calls: number;
  /** Calls whose reply gave no token counts. */
  uncounted: number;
  /** Over all calls, and over those that were paid for in this run. */
  usage: Usage;
  liveUsage: Usage;
  answeredAs: string[];
  /** When the earliest and latest answers were captured. */
  firstAt: string;
  lastAt: string;
}

/**
 * Something that bears on whether a trial's result can be believed.
 * - `miss`, `stale`: evidence, or a model call, that the recording could not answer.
 * - `escape`: traffic that was blocked, or that evidently bypassed the recorder.
 * - `starved`: it gave a result although every search, or every model call, failed.
 * - `provider-search`: the model's provider searched the live web.
 * - `guard-failed`: a guard broke, and so refused what it could not judge.
 * - `diverged`: a recorded trial, with nothing changed, asked for or saw something else than it did then.
 * - `shared-state`: executed again, a trial showed that searches pass from one trial to another.
 * - `not-run`: it was left out, because the first answers of its configuration could not be read.
 * - `upstream-error`, `unreadable`, `unobserved`: a failure that was never made good; a reply that we could not parse;
 *   a child process, worker or socket that we cannot see into. These three warn; the others spoil the run.
 */
export interface Problem {
  kind:
    | 'miss'
    | 'stale'
    | 'escape'
    | 'starved'
    | 'provider-search'
    | 'guard-failed'
    | 'diverged'
    | 'shared-state'
    | 'not-run'
    | 'upstream-error'
    | 'unreadable'
    | 'unobserved';
  message: string;
  cause?: Cause;
}

/** The habit of a pipeline that a problem points to. */
export type Cause = 'clock' | 'cache' | 'queue' | 'unknown';

export type ResultStatus = 'ok' | 'abstained' | 'failed';

export interface TrialResult {
  status: ResultStatus;
  answer: AnswerValue | null;
  confidence: number | null;
  rationale: string | null;
  /** Why it abstained or failed. */
  reason: string | null;
  details: JsonObject | null;
}

export interface Trial extends TrialResult {
  /** Runs that share a trial hold the same id. */
  id: number;
  question: string;
  repeat: number;
  /** 0 for a stage. */
  member: number;
  stage: string | null;
  tally: Tally;
  models: ModelUse[];
  problems: Problem[];
  /** A hash of the requests that it made, whatever their order. */
  requestsHash: string;
}

/** A document of the recording: the exchange that returned it, and its place in that reply. */
export type DocumentRef = [exchange: number, rank: number];

/** One line of a trial's timeline. */
export interface LoggedRequest {
  kind: 'search' | 'fetch' | 'http' | 'token' | 'model';
  served: Served;
  method: string;
  /** Redacted. */
  url: string;
  provider: string | null;
  query: string | null;
  /** The stored exchange that answered, for `live` and `exact`. */
  exchange: number | null;
  /** What was served, where that is not simply the exchange's own documents. */
  documents: DocumentRef[] | null;
  /** Milliseconds after the trial began. */
  at: number;
}

export interface TrialLog {
  requests: LoggedRequest[];
  decisions: GuardDecision[];
}

export function emptyTally(): Tally {
  return {
    evidence: { live: 0, exact: 0, pool: 0, fixed: 0, none: 0, missed: 0, refused: 0 },
    modelCalls: { live: 0, replayed: 0, stale: 0 },
  };
}

/** A trial as a run holds it when another run paid for it: to this run, its live requests were replayed. */
export function asShared(trial: Trial): Trial {
  const { evidence, modelCalls } = trial.tally;
  if (evidence.live + modelCalls.live === 0) return trial;
  return {
    ...trial,
    tally: {
      ...trial.tally,
      evidence: { ...evidence, live: 0, exact: evidence.exact + evidence.live },
      modelCalls: { ...modelCalls, live: 0, replayed: modelCalls.replayed + modelCalls.live },
    },
    models: trial.models.map((use) => ({ ...use, liveUsage: { input: 0, cachedInput: 0, output: 0 } })),
  };
}
