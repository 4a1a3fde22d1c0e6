import { AsyncLocalStorage } from 'node:async_hooks';
import { messageOf } from '../../domain/errors.ts';
import type { Failure } from '../../domain/exchange.ts';
import type { HeaderMap, HttpRequest, HttpResponse } from '../../domain/http.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';

export type RequestHead = Omit<HttpRequest, 'body'>;
export type CutShort = Pick<Failure, 'cause' | 'message' | 'code'>;

/** Names in lower case, and repeated values joined. */
export function headerMap(pairs: Iterable<readonly [unknown, unknown]>): HeaderMap {
  const headers: HeaderMap = {};
  for (const [given, values] of pairs) {
    const name = String(given).toLowerCase();
    const all = [headers[name] ?? [], values ?? []].flat();
    if (all.length > 0) headers[name] = all.join(name === 'set-cookie' ? '\n' : ', ');
  }
  return headers;
}

/** A copy of one request and its reply, taken as the client's own connection carries them. The reply is not decoded. */
export class ObservedExchange {
  readonly request: RequestHead;
  readonly startedAt = performance.now();
  readonly sent: Buffer[] = [];
  readonly received: Buffer[] = [];
  readonly ended: Promise<void>;
  head: Omit<HttpResponse, 'body'> | undefined;
  ending: { at: Date; durationMs: number; cutShort: CutShort | null } | undefined;
  readonly #owner: Observation;
  #resolve = (): void => {};

  constructor(request: RequestHead, owner: Observation) {
    this.request = request;
    this.#owner = owner;
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
  }

  /** It copies, since a client may use its buffer again. */
  add(to: 'sent' | 'received', chunk: string | Uint8Array, encoding?: BufferEncoding): void {
    if (this.ending || !this.#owner.admit(Buffer.byteLength(chunk, encoding))) return;
    this[to].push(typeof chunk === 'string' ? Buffer.from(chunk, encoding) : Buffer.from(chunk));
  }

  answer(status: number, headers: HeaderMap): void {
    if (status < 200 || this.ending) return;
    this.head = { status, headers };
    // A client that follows a redirect hangs up without reading its body.
    if (status >= 300 && status < 400 && headers.location) this.end();
  }

  fail(error: unknown): void {
    const { name, code } = Object(error) as { name?: unknown; code?: unknown };
    if (name === 'AbortError' || name === 'TimeoutError') this.abandon();
    else this.end({ cause: 'network', message: messageOf(error), ...(typeof code === 'string' && { code }) });
  }

  abandon(): void {
    this.end({ cause: 'aborted', message: 'the client gave up waiting' });
  }

  end(cutShort: CutShort | null = null): void {
    this.ending ??= { at: new Date(), durationMs: performance.now() - this.startedAt, cutShort };
    this.#resolve();
  }
}

const observations = new AsyncLocalStorage<Observation | undefined>();

/** The requests that one call makes. Nothing here may throw into that call, or make it wait. */
export class Observation {
  readonly exchanges: ObservedExchange[] = [];
  readonly startedAt = performance.now();
  /** Why the copy is not whole, and so must not be kept. */
  fault: string | undefined;
  readonly #ignores: (url: string) => boolean;
  #bytes = 0;
  #isOpen = true;

  constructor(ignores: (url: string) => boolean) {
    this.#ignores = ignores;
  }

  /** The one that the running code belongs to. A timer that outlives its call belongs to none. */
  static current(): Observation | undefined {
    const observation = observations.getStore();
    if (!observation) return undefined;
    return observation.#isOpen ? observation : undefined;
  }

  static outside<Result>(work: () => Result): Result {
    return observations.run(undefined, work);
  }

  run<Result>(work: () => Result): Result {
    return observations.run(this, work);
  }

  /** Runs our own code, whose error spoils the copy and nothing else. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.fault ??= messageOf(error);
      return undefined;
    }
  }

  begin(describe: () => RequestHead): ObservedExchange | undefined {
    return this.attempt(() => {
      const request = describe();
      if (this.fault || request.method === 'CONNECT' || this.#ignores(request.url)) return undefined;
      const exchange = new ObservedExchange(request, this);
      this.exchanges.push(exchange);
      return exchange;
    });
  }

  admit(bytes: number): boolean {
    this.#bytes += bytes;
    if (this.#bytes > LIMITS.captureBytes) this.fault ??= `its traffic is over ${megabytes(LIMITS.captureBytes)}`;
    return this.fault === undefined;
  }

  /** Takes no more requests, and waits up to `graceMs` for the replies that are still arriving. */
  async close(graceMs: number): Promise<void> {
    this.#isOpen = false;
    const timer = setTimeout(() => {
      for (const exchange of this.exchanges) exchange.abandon();
    }, graceMs);
    await Promise.all(this.exchanges.map(({ ended }) => ended));
    clearTimeout(timer);
  }
}
