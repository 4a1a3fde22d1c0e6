import { messageOf } from '../../domain/errors.ts';
import type { Failure } from '../../domain/exchange.ts';
import { type HeaderMap, type HttpResponse, NO_BODY } from '../../domain/http.ts';
import type { Scrubber } from '../../evidence/scrubber.ts';
import type { Reply } from '../responder.ts';
import type { LiveResponse } from './live-client.ts';
import { RelayedBody } from './relayed-body.ts';

export interface LiveCallOptions {
  send(signal: AbortSignal): Promise<LiveResponse>;
  /** The client giving up, and the trial being abandoned. */
  signals: (AbortSignal | undefined)[];
  /**
   * Absent where the body must be read whole. An event stream is relayed at once, and any other body of unknown length
   * once it proves slow. `onRelay` then gets the reply to give the client.
   */
  relays: { onRelay(reply: Reply): void; slowJson: boolean } | undefined;
  /** The headers that the client is to see, and what to scrub the body with. */
  redact(status: number, headers: HeaderMap): { headers: HeaderMap; scrubber: Scrubber };
}

export interface LiveResult {
  /** Not redacted. Status 0 where the client was given nothing. */
  response: HttpResponse;
  /** Why it ended before the end of the body. */
  cutShort: Pick<Failure, 'cause' | 'message' | 'code'> | null;
  /** Ends the relayed body. Call it once the exchange is committed, so that no client sees a whole body before that. */
  endRelay?(error?: unknown): void;
}

const EVENT_STREAM = /event-stream|ndjson|jsonl|json-seq/;
const SLOW_BODY_MS = 250;
/** A client that hangs up on a stream's last event has had the whole of it; the server closes within moments. */
const LAST_EVENT_GRACE_MS = 250;

/** Makes one live request and reads it to its end, however fast or slowly the client reads. */
export async function liveCall({ send, signals, relays, redact }: LiveCallOptions): Promise<LiveResult> {
  const upstream = new AbortController();
  const chunks: Buffer[] = [];
  const timers: NodeJS.Timeout[] = [];
  let head: Pick<HttpResponse, 'status' | 'headers'> | undefined;
  let relayed: { relay: RelayedBody; scrubbing: ReturnType<Scrubber['stream']> } | undefined;
  let cutShort: LiveResult['cutShort'] = null;

  const hangUp = (): void => {
    if (relayed) timers.push(setTimeout(() => upstream.abort(), LAST_EVENT_GRACE_MS));
    else upstream.abort();
  };
  const startRelay = ({ status, headers: raw }: LiveResponse): void => {
    const { headers, scrubber } = redact(status, raw);
    relayed = { relay: new RelayedBody(hangUp), scrubbing: scrubber.stream() };
    for (const chunk of chunks) relayed.relay.write(relayed.scrubbing.push(chunk));
    relays?.onRelay({ status, headers, body: relayed.relay.stream });
  };
  for (const signal of signals) {
    if (signal?.aborted) hangUp();
    signal?.addEventListener('abort', hangUp);
  }

  try {
    const response = await send(upstream.signal);
    head = response;
    const { 'content-type': type = '', 'content-length': length } = response.headers;
    if (relays && response.status === 200) {
      if (EVENT_STREAM.test(type)) startRelay(response);
      else if (length === undefined && (relays.slowJson || !type.includes('json'))) {
        timers.push(setTimeout(() => startRelay(response), SLOW_BODY_MS));
      }
    }
    for await (const chunk of response.body) {
      chunks.push(chunk);
      relayed?.relay.write(relayed.scrubbing.push(chunk));
    }
  } catch (error) {
    const { code } = Object(error) as { code?: unknown };
    cutShort = upstream.signal.aborted
      ? { cause: 'aborted', message: 'the client gave up waiting' }
      : { cause: 'network', message: messageOf(error), ...(typeof code === 'string' && { code }) };
    upstream.abort();
  } finally {
    for (const timer of timers) clearTimeout(timer);
    for (const signal of signals) signal?.removeEventListener('abort', hangUp);
  }

  const reached = head && (relayed || cutShort?.cause !== 'aborted') ? head : undefined;
  const response = {
    status: reached?.status ?? 0,
    headers: reached?.headers ?? {},
    body: reached ? Buffer.concat(chunks) : NO_BODY,
  };
  if (!relayed) return { response, cutShort };
  const { relay, scrubbing } = relayed;
  const endRelay = (error?: unknown): void => {
    relay.write(scrubbing.end());
    relay.end(error);
  };
  return { response, cutShort, endRelay };
}
