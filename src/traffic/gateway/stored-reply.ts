import type { Exchange, Failure } from '../../domain/exchange.ts';
import type { HttpResponse } from '../../domain/http.ts';
import type { Recording } from '../../store/recording.ts';
import { RelayedBody } from '../live/relayed-body.ts';
import type { Reply } from '../responder.ts';

/** How long past its recorded moment a client's own time-out is waited for. */
const ABORT_GRACE_MS = 1000;

/** A failed connection, live or reproduced. Any other error out of a responder would be a fault of ours. */
export class NetworkFailure extends Error {
  readonly code: string;

  constructor({ message, code = 'ECONNRESET' }: Pick<Failure, 'message' | 'code'>) {
    super(message);
    this.code = code;
  }
}

/** Stalls as the server did, so that the client's own timer ends the request in the client's own way. */
function stall(ms: number, signal: AbortSignal | undefined, then: () => void): () => void {
  const end = (): void => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    then();
  };
  const timer = setTimeout(end, signal?.aborted ? 0 : ms + ABORT_GRACE_MS);
  signal?.addEventListener('abort', end);
  return end;
}

/** A replay has no job to wait for. OpenAI's SDKs wait up to five seconds between polls unless they are told not to. */
function withoutPollDelay({ requestHeaders }: Exchange, response: HttpResponse): HttpResponse {
  const { status, headers } = response;
  if ('x-stainless-poll-helper' in requestHeaders)
    return { ...response, headers: { ...headers, 'openai-poll-after-ms': '1' } };
  return status === 202 && 'retry-after' in headers
    ? { ...response, headers: { ...headers, 'retry-after': '0' } }
    : response;
}

/** An exchange as it went the first time. A body that was cut short ends in an error again, never as if whole. */
export async function storedReply(recording: Recording, exchange: Exchange, signal?: AbortSignal): Promise<Reply> {
  const response = recording.exchanges.response(exchange);
  const { failure, durationMs } = exchange;
  if (!failure) return withoutPollDelay(exchange, response);
  if (failure.cause === 'error') {
    // The client is asked to retry at once: a replay has no server to wait for.
    return { ...response, headers: { ...response.headers, 'retry-after': '0', 'retry-after-ms': '1' } };
  }
  if (exchange.status === 0) {
    if (failure.cause === 'aborted') await new Promise<void>((resolve) => stall(durationMs, signal, resolve));
    throw new NetworkFailure(failure);
  }
  const fail = (): void => relay.end(signal?.aborted ? signal.reason : new NetworkFailure(failure));
  const relay: RelayedBody = new RelayedBody(failure.cause === 'aborted' ? stall(durationMs, signal, fail) : undefined);
  relay.write(response.body);
  if (failure.cause === 'network') fail();
  return { ...response, body: relay.stream };
}
