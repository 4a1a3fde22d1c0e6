import { type Exchange, TOP_UP } from '../../domain/exchange.ts';
import type { TrialGuard } from '../../domain/guard.ts';
import type { HttpRequest } from '../../domain/http.ts';
import type { Cause, LoggedRequest } from '../../domain/trial.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import { settingsOf } from '../../evidence/search-settings.ts';
import { decodeRequest } from '../live/decode-body.ts';
import { type Reply, type RespondOptions, refusal } from '../responder.ts';
import { problemsOfAnswer } from './answer-problems.ts';
import { isRevalidation, revalidated } from './conditional.ts';
import { DocumentFilter } from './document-filter.ts';
import { explainMiss, nameOfRequest } from './explain-miss.ts';
import { interpret } from './interpret.ts';
import { differsOnlyInTime, downloadFor, filedElsewhere } from './miss-cause.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import { recordedAnswer } from './recorded-answer.ts';
import { type Recorded, Recorder } from './recorder.ts';
import { RequestLog } from './request-log.ts';
import { type PlacedRequest, RequestPlacer } from './request-placer.ts';
import { guardedCall, type ServedTrial, type Serving, type TrialRequest } from './serving.ts';
import { sharedSessions } from './shared-session.ts';
import { storedReply } from './stored-reply.ts';
import { widen } from './widen.ts';

interface TrialHooks {
  guard: TrialGuard | undefined;
  abandoned(): AbortSignal;
  /** Holds the trial open for work that no client is waiting on. */
  background(work: Promise<unknown>): void;
}

/** Decides how each request of one trial is answered: from the recording, from the pool, live, or not at all. */
export class Gateway {
  readonly log: RequestLog = new RequestLog((requests) => [
    ...this.#placer.state.problemsAtEnd(requests),
    ...sharedSessions(this.#question, requests),
  ]);
  readonly #serving: Serving;
  readonly #question: QuestionTraffic;
  readonly #trial: ServedTrial;
  readonly #hooks: TrialHooks;
  readonly #recorder: Recorder;
  readonly #filter: DocumentFilter;
  readonly #topUpFilter: DocumentFilter;
  readonly #placer: RequestPlacer;
  #lastSearch: TrialRequest | undefined;

  constructor(serving: Serving, question: QuestionTraffic, trial: ServedTrial, hooks: TrialHooks) {
    this.#serving = serving;
    this.#question = question;
    this.#trial = trial;
    this.#hooks = hooks;
    this.#placer = new RequestPlacer(serving.live, question, trial);
    this.#recorder = new Recorder(serving, question, trial, hooks.abandoned);
    this.#filter = new DocumentFilter(
      question,
      hooks.guard,
      serving.dropsLateDocuments ? trial.asOf : undefined,
      trial.asFormat1,
    );
    this.#topUpFilter = serving.keepsLateTopUps ? this.#filter : new DocumentFilter(question, hooks.guard, trial.asOf);
  }

  /** `onRelay` gets a live stream's reply early; the result still waits for the stream's end. */
  async serve(raw: HttpRequest, options: RespondOptions, onRelay: (reply: Reply) => void): Promise<Reply> {
    let inspected = this.#inspect(raw);
    // Format 1 keyed a compressed body by its bytes, without seeing what was in it.
    if (raw.headers['content-encoding'] && this.#question.exchanges({ sample: '', key: inspected.key }).length === 0)
      inspected = this.#inspect(await decodeRequest(raw));
    const placed = this.#placer.place(raw, inspected, options);
    const asked = placed instanceof Promise ? await placed : placed;
    const { seen, turn } = asked;
    const entry = this.log.open(seen);
    const { request, recorded, goesLive } = this.#locate(asked);
    // Counted before any wait, so that which answer the next request gets does not depend on timing.
    turn.failed = Boolean(recorded?.failure);
    const objection = goesLive ? this.#placer.state.objection(seen) : undefined;
    if (objection) return this.#miss(entry, seen.kind === 'model' ? 'stale' : 'missed', objection);

    const { guard } = this.#hooks;
    const { costCap } = this.#serving;
    const spends = (): boolean => goesLive && !this.#recorder.isAlreadyPending(request);
    const admission = guard && (await guard.admit(guardedCall(seen, spends())));
    if (admission?.refusal !== undefined) return refusal(admission.refusal, 403);
    let answer: Exchange | undefined;
    let charge: ((answer: Exchange | undefined) => void) | undefined;
    try {
      if (this.#question.hasConflictingGuess(seen.key, seen.guessed)) return this.#refuseGuess(request, entry);
      // The pool or the live model would answer it, and so change the baseline without a word.
      if (!recorded && this.#trial.isRecorded && differsOnlyInTime(this.#question, asked))
        return this.#missed(asked, entry);
      if (!recorded && !goesLive) return await this.#fromPoolOrMiss(request, entry);
      if (costCap && seen.kind === 'model' && spends())
        charge = await costCap({ kind: 'model', request: seen.request, live: true, call: seen.call });
      const result = await this.#obtain(request, recorded, onRelay);
      turn.failed = result.exchange.failure !== null;
      if (this.#question.recording.committing) await this.#question.recording.committing;
      answer = result.exchange;
      const extra = this.#logAnswer(request, entry, result);
      if (extra) this.#hooks.background(extra);
      // A client may close its MCP server as soon as it has the answer.
      if (extra && request.options.live && request.slot.sample === TOP_UP) await extra.catch(() => {});
      const filter = request.slot.sample === TOP_UP ? this.#topUpFilter : this.#filter;
      const replacement = filter.mayWithhold ? await filter.replacement(seen, result.exchange, entry) : undefined;
      return replacement ?? revalidated(raw, await result.reply());
    } finally {
      admission?.settle?.(answer?.model?.usage ?? null);
      charge?.(answer);
    }
  }

  #inspect(raw: HttpRequest): InspectedRequest {
    const { live } = this.#serving;
    const inspected = this.#question.inspector.inspect(this.#trial.clock?.steady(raw) ?? raw, () =>
      live === 'all' ? new Date() : this.#question.capturedAt(),
    );
    return interpret(inspected, this.#question, this.#trial);
  }

  /** Where a request's answer is: among the recorded evidence, among the top-ups, or still to be got. */
  #locate(request: PlacedRequest): { request: TrialRequest; recorded?: Exchange | undefined; goesLive: boolean } {
    const { mode, borrowed, topUp } = this.#trial;
    const { seen, live } = request;
    if (seen.kind === 'search') {
      if (borrowed || (mode !== 'exact' && mode !== 'pool')) return { request, goesLive: false };
      this.#lastSearch = request;
    }
    const recorded = recordedAnswer(this.#question, this.#trial, request, live);
    if (recorded) return { request, recorded, goesLive: false };
    if (seen.kind === 'model') return { request, goesLive: live !== 'nothing' };

    // A search is topped up once, however often it is asked. A page that is polled may have to change.
    const occurrence = 'lookup' in seen ? 0 : request.occurrence;
    const extra = { ...request, slot: { ...request.slot, sample: TOP_UP }, occurrence };
    const toppedUp = recordedAnswer(this.#question, this.#trial, extra, topUp ? 'all' : 'nothing');
    if (toppedUp || topUp) return { request: extra, recorded: toppedUp, goesLive: !toppedUp };
    const download = live !== 'all' && this.#trial.onDownload ? downloadFor(this.#question, request) : undefined;
    if (download) this.#trial.onDownload?.(download);
    return { request, recorded: download, goesLive: live === 'all' };
  }

  #obtain(
    request: TrialRequest,
    recorded: Exchange | undefined,
    onRelay: (reply: Reply) => void,
  ): Recorded | Promise<Recorded> {
    if (!recorded) {
      const isScreened = request.seen.kind === 'http' && this.#hooks.guard?.screen !== undefined;
      const buffers = isScreened || isRevalidation(request.seen.request);
      return this.#recorder.obtain(request, buffers ? {} : { onRelay });
    }
    if ((this.#serving.live === 'all' || this.#trial.topUp) && this.#recorder.isRedactedToken(recorded))
      return this.#recorder.renewToken(request, recorded);
    return {
      exchange: recorded,
      live: false,
      reply: () => storedReply(this.#question.recording, recorded, request.options.signal),
    };
  }

  /** Returns the requests of our own that the answer leads to. */
  #logAnswer(request: TrialRequest, entry: LoggedRequest, { exchange, live }: Recorded): Promise<unknown> | undefined {
    const { seen } = request;
    this.log.answered(entry, exchange, live);
    for (const problem of problemsOfAnswer(seen, exchange)) this.log.report(problem);
    const context = { question: this.#question, recorder: this.#recorder, trial: this.#trial };
    if (exchange.sample === TOP_UP) {
      const rechecks = live && !exchange.failure ? this.#trial.topUp : undefined;
      return this.#lastSearch && rechecks?.askOne(context, this.#lastSearch);
    }
    const widening = this.#serving.live === 'all' ? this.#serving.widen : undefined;
    return widening && widen(context, request, exchange, widening);
  }

  async #fromPoolOrMiss(request: TrialRequest, entry: LoggedRequest): Promise<Reply> {
    const { seen } = request;
    const { mode, borrowed } = this.#trial;
    if (borrowed && seen.kind === 'search') return this.#filter.fromRefs(seen, borrowed.take(seen.lookup.query), entry);
    const pooled = mode !== 'exact' && 'lookup' in seen ? await this.#filter.fromPool(seen, mode, entry) : undefined;
    if (entry.served === 'pool' && seen.kind === 'search') {
      const depth = this.#question.depthOf(settingsOf(seen.request, seen.noise, seen.lookup));
      if (depth < seen.lookup.count) this.log.unmatched += 1 - depth / seen.lookup.count;
    }
    if (pooled && 'status' in pooled) return pooled;
    return this.#missed(request, entry, pooled?.missing);
  }

  #missed(request: TrialRequest, entry: LoggedRequest, reason?: string): Reply {
    const { seen, slot } = request;
    const why = reason ?? explainMiss(this.#question, seen, slot);
    const cause = this.#causeOfMiss(request);
    if (seen.kind === 'model') {
      const message = `A call to ${seen.call.model ?? 'the model'} is not in the recording. ${why}`;
      return this.#miss(entry, 'stale', message + this.#placer.state.abandon(), cause);
    }
    const hasFix = cause !== undefined || why.includes('`samefacts ');
    const fix = hasFix ? '' : ' `samefacts replay --top-up` gets it live, once, if its question is still open.';
    return this.#miss(entry, 'missed', `The recording has no answer to ${nameOfRequest(seen)}. ${why}${fix}`, cause);
  }

  #causeOfMiss(request: TrialRequest): Cause | undefined {
    if (differsOnlyInTime(this.#question, request)) return 'clock';
    return this.#trial.isRecorded && filedElsewhere(this.#question, request) ? 'queue' : undefined;
  }

  /** Serving it would give one record's answer for another. */
  #refuseGuess({ seen }: TrialRequest, entry: LoggedRequest): Reply {
    const names = seen.guessed.map((pair) => JSON.stringify(pair.replace(/=.*/s, ''))).join(', ');
    return this.#miss(
      entry,
      seen.kind === 'model' ? 'stale' : 'missed',
      `${nameOfRequest(seen)} was made with two values of ${names}, which looks like a credential and so is not recorded. ` +
        'If it is one, list it in `redact.names`; if it selects what is returned, list it in `redact.keep`.',
    );
  }

  #miss(entry: LoggedRequest, served: 'missed' | 'stale', message: string, cause?: Cause): Reply {
    entry.served = served;
    const kind = served === 'stale' ? 'stale' : 'miss';
    this.log.report({ kind: cause && this.#trial.isRecorded ? 'diverged' : kind, message, ...(cause && { cause }) });
    return refusal(message);
  }
}
