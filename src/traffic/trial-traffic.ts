import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../domain/errors.ts';
import type { TrialGuard } from '../domain/guard.ts';
import type { HttpRequest } from '../domain/http.ts';
import { LIMITS, MEGABYTE, megabytes } from '../domain/limits.ts';
import { whole } from '../domain/phrasing.ts';
import type { Problem } from '../domain/trial.ts';
import { Gateway } from './gateway/gateway.ts';
import type { QuestionTraffic } from './gateway/question-traffic.ts';
import type { RequestLog } from './gateway/request-log.ts';
import type { ServedTrial, Serving, TrialLimits } from './gateway/serving.ts';
import { NetworkFailure } from './gateway/stored-reply.ts';
import { isMcp } from './mcp/message.ts';
import { serveMcp } from './mcp/serve-on-demand.ts';
import type { ServerSteps } from './mcp/server-steps.ts';
import { type Reply, type Responder, type RespondOptions, refusal } from './responder.ts';
import { inContext, type TrialClock, type TrialContext } from './trial-context.ts';
import { blockedSocket, refusedRequest } from './unattributed-requests.ts';

/** A chained request starts a turn of the event loop after the body before it was read. */
const QUIET_TURNS = 2;
/** A replay needs no I/O, so a pipeline that polls for ever would otherwise keep its own time limit from firing. */
const REQUESTS_A_TURN = 100;
/** A trial that was given up on may retry a few times. After that it is a loop, which only silence can stop. */
const MOST_REFUSALS = 100;

/** Answers one trial's requests while it runs, waits for those in flight when it ends, and refuses any after that. */
export class TrialTraffic implements TrialContext {
  readonly guard: TrialGuard | undefined;
  readonly clock: TrialClock | undefined;
  /** Told why, when the trial passes one of its limits. */
  onOverrun: ((reason: string) => void) | undefined;
  readonly #serving: Serving;
  readonly #question: QuestionTraffic;
  readonly #limits: TrialLimits | undefined;
  readonly #atEnd: (() => void)[] = [];
  readonly #gateway: Gateway;
  readonly #abandoning = new AbortController();
  readonly #steps = new Map<string, ServerSteps>();
  #pending = 0;
  readonly #whenIdle: (() => void)[] = [];
  #served = 0;
  #asked = 0;
  #bytes = 0;
  #refusals = 0;
  #isAbandoned = false;
  #state: 'running' | 'finished' | 'dismissed' = 'running';

  constructor(serving: Serving, question: QuestionTraffic, trial: ServedTrial) {
    this.guard = trial.makeGuard?.();
    this.clock = trial.clock;
    this.#serving = serving;
    this.#question = question;
    this.#limits = trial.limits;
    this.#gateway = new Gateway(serving, question, trial, {
      guard: this.guard,
      abandoned: () => this.abandoned,
      background: (work) => this.track(work.catch((error) => error instanceof NetworkFailure || this.stop(error))),
    });
  }

  get log(): RequestLog {
    return this.#gateway.log;
  }

  /** Fires when the trial is abandoned. A signal is costly to make, and most replayed trials never ask for it. */
  get abandoned(): AbortSignal {
    setMaxListeners(0, this.#abandoning.signal);
    return this.#abandoning.signal;
  }

  readonly respond: Responder = (request, options = {}) => {
    if (this.#isAbandoned && ++this.#refusals > MOST_REFUSALS) return new Promise(() => {});
    if (this.#serving.ignored.covers(request.url)) return this.#serving.ignored.pass(request, options.signal);
    if (!options.stdio && (!isMcp(request) || this.#isRecordedAsHttp(request))) return this.#respond(request, options);
    const caller = {
      startup: this.#serving.startup,
      question: this.#question,
      respond: this.#respond,
      steps: this.#steps,
    };
    const reply = serveMcp(request, options, { ...caller, report: (problem) => this.report(problem) });
    this.track(reply);
    return reply;
  };

  readonly #respond: Responder = (request, options = {}) =>
    new Promise((resolve, reject) => {
      this.track(inContext(this, () => this.#serve(request, options, resolve)).then(resolve, reject));
    });

  /** A cassette, or a recording of format 1, holds MCP as it went over the wire, sessions and ids included. */
  #isRecordedAsHttp(request: HttpRequest): boolean {
    const { key } = this.#question.inspector.inspect(request, () => new Date());
    return this.#question.exchanges({ sample: '', key }).length > 0;
  }

  admitSocket(host: string, port: number | undefined): boolean {
    if (this.#serving.ignored.coversSocket(host, port)) return true;
    this.report(blockedSocket(host, port));
    return false;
  }

  report(problem: Problem): void {
    if (this.#state === 'running') this.log.report(problem);
    else if (this.#state === 'finished') this.#serving.report(problem);
  }

  track(work: Promise<unknown>): void {
    this.#pending++;
    work.then(this.#untrack, this.#untrack);
  }

  readonly #untrack = (): void => {
    if (--this.#pending === 0) for (const resume of this.#whenIdle.splice(0)) resume();
  };

  stop(error: unknown): void {
    this.#serving.stop(error);
  }

  /** Waits for the requests in flight, awaited by the pipeline or not, and for those that they lead to. */
  async settle(): Promise<void> {
    for (let quiet = 0; quiet < QUIET_TURNS; quiet = this.#pending > 0 ? 0 : quiet + 1) {
      if (this.#pending > 0) await new Promise<void>((resume) => this.#whenIdle.push(resume));
      await nextTurn();
    }
    if (this.#state === 'running') this.#state = 'finished';
    this.#end();
  }

  /** `work` is done once the trial has settled or been abandoned. */
  onEnd(work: () => void): void {
    this.#atEnd.push(work);
  }

  /** Refuses new requests, and lets those in flight finish. */
  dismiss(): void {
    this.#state = 'dismissed';
  }

  /** Also aborts those in flight. */
  abandon(): void {
    this.dismiss();
    this.#isAbandoned = true;
    this.#abandoning.abort();
    this.#end();
  }

  #end(): void {
    for (const work of this.#atEnd.splice(0)) work();
  }

  #overrun(passed: string, key: keyof TrialLimits): void {
    if (this.#state !== 'running') return;
    this.dismiss();
    this.onOverrun?.(`${passed}, the limit for one trial. Bound its loop, or raise the scenario's \`limits.${key}\`.`);
  }

  #countRequest(): void {
    const most = this.#limits?.requests ?? Infinity;
    if (++this.#asked > most) this.#overrun(`made more than ${whole(most)} requests`, 'requests');
  }

  #countBytes({ body }: HttpRequest | Reply): void {
    const most = this.#limits?.megabytes ?? Infinity;
    this.#bytes += Buffer.isBuffer(body) ? body.length : 0;
    if (this.#bytes > most * MEGABYTE) this.#overrun(`sent and received more than ${whole(most)} MB`, 'megabytes');
  }

  async #serve(request: HttpRequest, options: RespondOptions, onRelay: (reply: Reply) => void): Promise<Reply> {
    this.#countRequest();
    this.#countBytes(request);
    if (this.#state !== 'running') {
      const reply = this.#refuse(refusedRequest(request, 'after its trial had ended'));
      // Without a turn, a loop that catches the refusal and retries would block every other trial.
      return this.#isAbandoned ? reply : nextTurn(reply);
    }
    if (request.body.length > LIMITS.bodyBytes) {
      const message = `A request body is over the limit of ${megabytes(LIMITS.bodyBytes)}. Send less at once.`;
      return this.#refuse({ kind: 'escape', message });
    }
    try {
      const reply = await this.#gateway.serve(request, options, onRelay);
      this.#countBytes(reply);
      if (++this.#served % REQUESTS_A_TURN === 0) await nextTurn();
      return reply;
    } catch (error) {
      if (error instanceof NetworkFailure) throw error;
      if (!this.abandoned.aborted) this.stop(error);
      return refusal(messageOf(error));
    }
  }

  #refuse(problem: Problem): Reply {
    this.report(problem);
    return refusal(problem.message);
  }
}
