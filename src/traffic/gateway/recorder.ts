import type { Exchange, Failure } from '../../domain/exchange.ts';
import type { HeaderMap, HttpResponse } from '../../domain/http.ts';
import { type LiveResult, liveCall } from '../live/live-call.ts';
import type { LiveResponse } from '../live/live-client.ts';
import type { Reply } from '../responder.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { ServedTrial, Serving, TrialRequest } from './serving.ts';
import { NetworkFailure, storedReply } from './stored-reply.ts';

export interface Recorded {
  exchange: Exchange;
  /** Whether this request paid for it. */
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
  isCovered({ slot, occurrence, seen }: TrialRequest): boolean {
    const flights = this.#question.flights(slot);
    return flights.length > 0 && (seen.kind !== 'model' || occurrence - this.#answers(slot).length < flights.length);
  }

  /** The answer that `ask` is due: from a call that is already in flight, or else from a call of its own. */
  async obtain(ask: TrialRequest, options: RecordOptions = {}): Promise<Recorded> {
    for (;;) {
      const answers = this.#answers(ask.slot);
      if (answers[0]?.kind === 'token') return this.renewToken(ask, answers[0]);
      const exchange = answers[ask.occurrence];
      if (exchange) return { exchange, live: false, reply: () => storedReply(this.#question.recording, exchange) };
      const flight = this.#question.flights(ask.slot)[ask.occurrence - answers.length];
      if (!flight) return this.#fly(ask, options);
      await flight;
    }
  }

  /** A stored token is redacted, and the live calls that follow need a real one. */
  async renewToken(ask: TrialRequest, exchange: Exchange): Promise<Recorded> {
    const { response, cutShort } = await this.#call(ask, {});
    const { responseHeaders } = this.#question.inspector.capture(ask.seen, response, new Date());
    const reply = async (): Promise<Reply> => {
      if (cutShort) throw new NetworkFailure(cutShort);
      return { ...response, headers: withSessionHeaders(responseHeaders, response.headers) };
    };
    return { exchange, live: true, reply };
  }

  #answers(slot: TrialRequest['slot']): Exchange[] {
    return this.#question.exchanges(slot).filter(({ failure }) => failure === null);
  }

  async #fly(ask: TrialRequest, options: RecordOptions): Promise<Recorded> {
    const earlier = this.#question.flights(ask.slot).at(-1);
    const land = this.#question.takeOff(ask.slot);
    let result: LiveResult | undefined;
    let cut: LiveResult['cutShort'] = { cause: 'network', message: 'the exchange could not be stored' };
    try {
      // A trial's identical requests for evidence, made at once, are one call; its identical model calls are samples.
      const twin = earlier && ask.seen.kind !== 'model' ? await earlier : undefined;
      const isShared = twin?.failure === null && twin.kind !== 'token';
      const started = performance.now();
      result = isShared
        ? { response: this.#question.recording.exchanges.response(twin), cutShort: null }
        : await this.#call(ask, options);
      const durationMs = performance.now() - started;
      // Stored in the order asked, so that a replay hands each sample to the same caller.
      await earlier;
      const recorded = this.#store(ask, result, durationMs);
      land(recorded.exchange);
      await this.#question.recording.committing;
      cut = result.cutShort;
      return { ...recorded, live: !isShared };
    } finally {
      land(undefined);
      const { signal } = ask.options;
      result?.endRelay?.(cut ? (signal?.aborted ? signal.reason : new NetworkFailure(cut)) : undefined);
    }
  }

  #call({ raw, seen, options: { signal, live } }: TrialRequest, { onRelay }: RecordOptions): Promise<LiveResult> {
    this.#serving.onLiveCall?.();
    const whole = ({ body, ...head }: HttpResponse): LiveResponse => ({ ...head, body: [body] });
    return liveCall({
      send: (upstream) => (live ? live().then(whole) : this.#serving.client.send(raw, upstream)),
      signals: [signal, this.#abandoned()],
      relays:
        onRelay && !('lookup' in seen) ? { onRelay, slowJson: seen.kind === 'model' && seen.call.stream } : undefined,
      redact: (status, headers) => {
        const head = this.#question.inspector.redactHead(seen, status, headers);
        return { ...head, headers: withSessionHeaders(head.headers, headers) };
      },
    });
  }

  #store(ask: TrialRequest, { response, cutShort }: LiveResult, durationMs: number): Recorded {
    const { inspector, recording } = this.#question;
    // Our own hanging up says nothing about the server or the client, so it is not logged.
    if (cutShort && this.#abandoned().aborted) throw new NetworkFailure({ message: 'the trial has ended' });
    const { error, ...capture } = inspector.capture(ask.seen, response, new Date());
    const fault = cutShort ?? (error === null ? null : { cause: 'error' as const, message: error });
    const failure: Failure | null = fault && {
      ...fault,
      message: inspector.secrets.scrubber.text(fault.message),
      attempt: ask.attempt,
      trial: this.#trial.identity,
    };
    this.#trial.beforeWrite?.();
    const exchange = this.#question.add({
      ...capture,
      ...(failure && { documents: [], unreadable: null }),
      ...{ trial: this.#trial.id, sample: ask.slot.sample, failure, durationMs },
    });
    const whole: Reply = {
      status: capture.status,
      headers: withSessionHeaders(capture.responseHeaders, response.headers),
      body: capture.kind === 'token' ? response.body : capture.responseBody,
    };
    const reply = async (): Promise<Reply> => (cutShort ? storedReply(recording, exchange, ask.options.signal) : whole);
    return { exchange, live: true, reply };
  }
}
