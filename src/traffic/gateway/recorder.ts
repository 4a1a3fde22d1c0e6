import type { Exchange, Failure } from '../../domain/exchange.ts';
import type { HeaderMap, HttpResponse } from '../../domain/http.ts';
import { REDACTED } from '../../evidence/credential-names.ts';
import { EMPTY_ANSWER } from '../../providers/models/non-answer.ts';
import { withDirectMcp } from '../interceptors/mcp-stdio.ts';
import { type LiveResult, liveCall } from '../live/live-call.ts';
import type { LiveResponse } from '../live/live-client.ts';
import type { Reply } from '../responder.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { ServedTrial, Serving, TrialRequest } from './serving.ts';
import { NetworkFailure, storedReply } from './stored-reply.ts';

export interface Recorded {
  exchange: Exchange;
  /** Whether this request made the live call. */
  live: boolean;
  /** The reply for the client, unless it was relayed already. */
  reply(): Promise<Reply>;
}

export interface RecordOptions {
  /** Called in place of `reply` for a body that is relayed as it arrives. */
  onRelay?(reply: Reply): void;
}

/** The live server will want these back, so the client gets them as they came; only the recording has them redacted. */
function withSessionHeaders(redacted: HeaderMap, raw: HeaderMap): HeaderMap {
  const kept = ['set-cookie', 'location', 'link'].filter((name) => name in raw).map((name) => [name, raw[name]]);
  return { ...redacted, ...Object.fromEntries(kept) };
}

/** Gets one trial's requests answered live, and stores each exchange before the trial has the whole of it. */
export class Recorder {
  readonly #serving: Serving;
  readonly #question: QuestionTraffic;
  readonly #trial: ServedTrial;
  readonly #abandoned: () => AbortSignal;

  constructor(serving: Serving, question: QuestionTraffic, trial: ServedTrial, abandoned: () => AbortSignal) {
    this.#serving = serving;
    this.#question = question;
    this.#trial = trial;
    this.#abandoned = abandoned;
  }

  /** Whether a call in flight is going to answer this request. */
  isAlreadyPending({ slot, occurrence, seen }: TrialRequest): boolean {
    const pending = this.#question.pendingCalls(slot);
    return pending.length > 0 && (seen.kind !== 'model' || occurrence - this.#answers(slot).length < pending.length);
  }

  /** The answer to `request`: from a call that is already in flight, or else from a call of its own. */
  async obtain(request: TrialRequest, options: RecordOptions = {}): Promise<Recorded> {
    for (;;) {
      const answers = this.#answers(request.slot);
      if (answers[0] && this.isRedactedToken(answers[0])) return this.renewToken(request, answers[0]);
      const exchange = answers[request.occurrence];
      if (exchange) return { exchange, live: false, reply: () => storedReply(this.#question.recording, exchange) };
      const pending = this.#question.pendingCalls(request.slot)[request.occurrence - answers.length];
      if (!pending) return this.#callAndStore(request, options);
      await pending;
    }
  }

  /** A download that was made on import is filed as a token is, and stays as it was recorded. */
  isRedactedToken(exchange: Exchange): boolean {
    return exchange.kind === 'token' && this.#question.recording.exchanges.response(exchange).body.includes(REDACTED);
  }

  /** A stored token is redacted, and the live calls that follow need a real one. */
  async renewToken(request: TrialRequest, exchange: Exchange): Promise<Recorded> {
    const { response, cutShort } = await this.#call(request, {});
    const { responseHeaders } = this.#question.inspector.capture(request.seen, response, new Date());
    const reply = async (): Promise<Reply> => {
      if (cutShort) throw new NetworkFailure(cutShort);
      return { ...response, headers: withSessionHeaders(responseHeaders, response.headers) };
    };
    return { exchange, live: true, reply };
  }

  #answers(slot: TrialRequest['slot']): Exchange[] {
    return this.#question.exchanges(slot).filter(({ failure }) => failure === null);
  }

  async #callAndStore(request: TrialRequest, options: RecordOptions): Promise<Recorded> {
    const earlier = this.#question.pendingCalls(request.slot).at(-1);
    const finishCall = this.#question.beginCall(request.slot);
    let result: LiveResult | undefined;
    let cut: LiveResult['cutShort'] = { cause: 'network', message: 'the exchange could not be stored' };
    try {
      // A trial's identical requests for evidence, made at once, are one call; its identical model calls are samples.
      const duplicate = earlier && request.seen.kind !== 'model' ? await earlier : undefined;
      const isShared = duplicate?.failure === null && duplicate.kind !== 'token';
      const started = performance.now();
      result = isShared
        ? { response: this.#question.recording.exchanges.response(duplicate), cutShort: null }
        : await this.#call(request, options);
      const durationMs = performance.now() - started;
      // Stored in the order asked, so that a replay hands each sample to the same caller.
      await earlier;
      const recorded = this.#store(request, result, durationMs);
      finishCall(recorded.exchange);
      await this.#question.recording.committing;
      cut = result.cutShort;
      return { ...recorded, live: !isShared };
    } finally {
      finishCall(undefined);
      const { signal } = request.options;
      result?.endRelay?.(cut ? (signal?.aborted ? signal.reason : new NetworkFailure(cut)) : undefined);
    }
  }

  #call({ raw, seen, options: { signal, live } }: TrialRequest, { onRelay }: RecordOptions): Promise<LiveResult> {
    this.#serving.onLiveCall?.();
    const whole = ({ body, ...head }: HttpResponse): LiveResponse => ({ ...head, body: [body] });
    return liveCall({
      send: (upstream) =>
        live ? withDirectMcp(() => live(upstream)).then(whole) : this.#serving.client.send(raw, upstream),
      signals: [signal, this.#abandoned()],
      relays:
        onRelay && !('lookup' in seen) ? { onRelay, slowJson: seen.kind === 'model' && seen.call.stream } : undefined,
      redact: (status, headers) => {
        const head = this.#question.inspector.redactHead(seen, status, headers);
        return { ...head, headers: withSessionHeaders(head.headers, headers) };
      },
    });
  }

  #store(request: TrialRequest, { response, cutShort }: LiveResult, durationMs: number): Recorded {
    const { inspector, recording } = this.#question;
    // Our own abort says nothing about the server or the client, so it is not logged.
    if (cutShort && this.#abandoned().aborted) throw new NetworkFailure({ message: 'the trial has ended' });
    const { error, ...capture } = inspector.capture(request.seen, response, new Date());
    // An overloaded server may answer with nothing. A model that does so again when it is retried means it.
    const isMeant = (earlier: Exchange): boolean => earlier.retried && earlier.failure?.message === EMPTY_ANSWER;
    const isAnswer = error === null || (error === EMPTY_ANSWER && this.#question.exchanges(request.slot).some(isMeant));
    const fault = cutShort ?? (isAnswer ? null : { cause: 'error' as const, message: error });
    const failure: Failure | null = fault && {
      ...fault,
      message: inspector.secrets.scrubber.text(fault.message),
      attempt: request.attempt,
      trial: this.#trial.identity(),
    };
    this.#trial.beforeWrite?.();
    const exchange = this.#question.add({
      ...capture,
      ...(failure && { documents: [], unreadable: null }),
      trial: this.#trial.id,
      sample: request.slot.sample,
      failure,
      durationMs,
    });
    const whole: Reply = {
      status: capture.status,
      headers: withSessionHeaders(capture.responseHeaders, response.headers),
      body: capture.kind === 'token' ? response.body : capture.responseBody,
    };
    const reply = async (): Promise<Reply> =>
      cutShort ? storedReply(recording, exchange, request.options.signal) : whole;
    return { exchange, live: true, reply };
  }
}
