import { LIMITS } from '../../domain/limits.ts';
import { PlainHeaders, PlainRequest } from '../plain-classes.ts';
import type { TrialContext } from '../trial-context.ts';
import type { Known } from '../web-messages.ts';
import { answer } from './answer.ts';
import type { Interceptor } from './interceptor.ts';

type Fetch = typeof globalThis.fetch;

const REDIRECTS = [301, 302, 303, 307, 308];
const BODY_HEADERS = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];
const ORIGIN_BOUND_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

const fetchFailed = (cause: unknown): TypeError => new TypeError('fetch failed', { cause });

let envelope: { label: string; request: Request } | undefined;

/**
 * A Request and its stream are slow to make. So for a text body, which is nearly every body, the headers and the body
 * travel beside a Request that holds only the address, and that serves again while the address stays the same.
 */
function prepare(input: Parameters<Fetch>[0], init: RequestInit | undefined): { request: Request; known: Known } {
  const signal = init?.signal ?? (input instanceof PlainRequest ? input.signal : undefined);
  const { body, method = '', redirect } = init ?? {};
  if (typeof body !== 'string' || input instanceof PlainRequest || !/^(POST|PUT|PATCH)$/i.test(method)) {
    return { request: new PlainRequest(input, init), known: { signal } };
  }
  const label = `${method} ${redirect} ${input}`;
  if (envelope?.label !== label) envelope = { label, request: new PlainRequest(input, { method, redirect }) };
  const headers = {
    'content-type': 'text/plain;charset=UTF-8',
    ...Object.fromEntries(new PlainHeaders(init?.headers)),
  };
  return { request: envelope.request, known: { headers, body: Buffer.from(body), signal } };
}

/** The next hop, by the rules of the Fetch standard. */
function redirected(request: Request, known: Known, status: number, location: URL): { request: Request; known: Known } {
  const headers = new PlainHeaders(known.headers ?? request.headers);
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  const crossesOrigin = location.origin !== new URL(request.url).origin;
  for (const name of [...(becomesGet ? BODY_HEADERS : []), ...(crossesOrigin ? ORIGIN_BOUND_HEADERS : [])]) {
    headers.delete(name);
  }
  return {
    request: new PlainRequest(location, { method: becomesGet ? 'GET' : request.method, headers }),
    known: { signal: known.signal, body: becomesGet ? undefined : known.body },
  };
}

function located(response: Response, url: string, wasRedirected: boolean): Response {
  const { clone } = response;
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    redirected: { value: wasRedirected, configurable: true },
    clone: { value: () => located(clone.call(response), url, wasRedirected), configurable: true, writable: true },
  });
}

function unlessAborted(work: Promise<Response>, signal: AbortSignal): Promise<Response> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

async function send(first: { request: Request; known: Known }, { respond }: TrialContext): Promise<Response> {
  let { request, known } = first;
  if (request.body) known = { ...known, body: Buffer.from(await request.arrayBuffer()) };
  for (let hops = 0; hops <= LIMITS.redirects; hops++) {
    const response = await answer(request, respond, known);
    const location = REDIRECTS.includes(response.status) ? response.headers.get('location') : null;
    if (location === null || first.request.redirect === 'manual') {
      return located(response, request.url.replace(/#.*/, ''), hops > 0);
    }
    if (first.request.redirect === 'error') throw new Error('unexpected redirect');
    ({ request, known } = redirected(request, known, response.status, new URL(location, request.url)));
  }
  throw new Error('redirect count exceeded');
}

async function fetchInTrial(context: TrialContext, ...[input, init]: Parameters<Fetch>): Promise<Response> {
  const first = prepare(input, init);
  const { signal } = first.known;
  signal?.throwIfAborted();
  const sent = send(first, context);
  context.track(sent);
  try {
    return await (signal ? unlessAborted(sent, signal) : sent);
  } catch (error) {
    throw signal?.aborted ? signal.reason : fetchFailed(error);
  }
}

/**
 * The global `fetch`. Ours is far cheaper than MSW's interceptor, follows redirects for every method, and never
 * tees a body. An SDK may keep it after it is removed, and then reaches the real one through it.
 */
export const interceptFetch: Interceptor = (contextOf) => {
  const real = globalThis.fetch;
  const intercepted: Fetch = (input, init) => {
    const context = contextOf();
    const isHttp = /^\s*https?:/i.test(input instanceof PlainRequest ? input.url : String(input));
    return context && isHttp ? fetchInTrial(context, input, init) : real(input, init);
  };
  globalThis.fetch = intercepted;
  return () => {
    if (globalThis.fetch === intercepted) globalThis.fetch = real;
  };
};
