import { AsyncLocalStorage } from 'node:async_hooks';
import type { TrialGuard } from '../domain/guard.ts';
import type { HttpRequest } from '../domain/http.ts';
import type { Problem } from '../domain/trial.ts';
import type { Responder } from './responder.ts';

/** The time that one trial is told, under `clock: 'recorded'` or `'asOf'`. Times are milliseconds since 1970. */
export interface TrialClock {
  /** What its calendar says, in UTC, from the trial's start to its end. A child process is handed this. */
  readonly startsAt: number;
  /** The time as a number, which runs on from `startsAt`. */
  now(): number;
  /** A time that was worked out from `now`, as it would be had the clock stood still; any other as it is. */
  calendarTime(time: number): number;
  /** The request with such times in it stood still, for recording and matching. */
  steady(request: HttpRequest): HttpRequest;
}

/** Handles the traffic of the code that is running now. */
export interface TrialContext {
  respond: Responder;
  guard?: TrialGuard;
  /** Undefined for the real clock. */
  clock?: TrialClock | undefined;
  /** Whether a connection that we cannot read may be opened to this host. A refusal is reported as a problem. */
  admitSocket(host: string, port: number | undefined): boolean;
  report(problem: Problem): void;
  /** Holds the trial open until `work` settles, whether or not the pipeline awaits it. */
  track(work: Promise<unknown>): void;
  /** Stops the whole command, whatever the pipeline does with the error. */
  stop(error: unknown): void;
}

/** Marks our own traffic and processes, which interception leaves alone. */
export const OURS = 'ours';

type Contexts = AsyncLocalStorage<TrialContext | typeof OURS>;

// Held on the global, so that a pipeline which imports its own copy of samefacts still finds its trial.
const SHARED = Symbol.for('samefacts.contexts');
const holder = globalThis as { [SHARED]?: Contexts };
holder[SHARED] ??= new AsyncLocalStorage();
const contexts: Contexts = holder[SHARED];

export function inContext<Result>(context: TrialContext | typeof OURS, work: () => Result): Result {
  return contexts.run(context, work);
}

export function currentContext(): TrialContext | typeof OURS | undefined {
  return contexts.getStore();
}

export function currentTrial(): TrialContext | undefined {
  const context = contexts.getStore();
  return context === OURS ? undefined : context;
}
