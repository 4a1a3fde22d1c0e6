import { type HeaderMap, type HttpRequest, NO_BODY, REDIRECTS, redirectsAsGet, urlOf } from '../../domain/http.ts';
import { LIMITS } from '../../domain/limits.ts';
import { remembered } from '../../domain/remembered.ts';
import { locate } from '../buffered-response.ts';
import { answer } from '../handler.ts';
import { PlainHeaders, PlainRequest } from '../plain-classes.ts';
import type { TrialContext } from '../trial-context.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { readRequest } from '../web-messages.ts';
import type { Interceptor } from './interceptor.ts';

type Fetch = typeof globalThis.fetch;

const BODY_HEADERS = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];
const ORIGIN_BOUND_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

/** What `fetch` was asked to do. */
interface FetchCall {
  request: HttpRequest | Promise<HttpRequest>;
  redirect: RequestInit['redirect'];
}

const headersOf = (given: RequestInit['headers']): HeaderMap => ({
  'content-type': 'text/plain;charset=UTF-8',
  ...Object.fromEntries(new PlainHeaders(given)),
});
const headersOfJson = remembered((json) => headersOf(JSON.parse(json)));

/** Headers that JSON holds without loss. */
const arePlain = (given: RequestInit['headers']): boolean =>
  given?.constructor === Object &&
  !(Symbol.iterator in given) &&
  Object.values(given).every((value) => typeof value === 'string');

/** A Request with a body is slow to make and to read, so a text body, which is nearly every body, is taken as it is. */
function readCall(input: Parameters<Fetch>[0], init: RequestInit | undefined): FetchCall {
  const { body, method = '', headers: given, redirect } = init ?? {};
  if (typeof body !== 'string' || input instanceof PlainRequest || !/^(POST|PUT|PATCH)$/.test(method)) {
    const request = new PlainRequest(input, init);
    return { request: readRequest(request), redirect: request.redirect };
  }
  const headers = arePlain(given) ? { ...headersOfJson(JSON.stringify(given)) } : headersOf(given);
  return { request: { method, url: urlOf(String(input)).href, headers, body: Buffer.from(body) }, redirect };
}

/** The next hop, by the rules of the Fetch standard. */
function redirected({ method, url, headers, body }: HttpRequest, status: number, location: URL): HttpRequest {
  const becomesGet = redirectsAsGet(status, method);
  const next = { method, url: location.href, headers: { ...headers }, body };
  if (location.origin !== new URL(url).origin) for (const name of ORIGIN_BOUND_HEADERS) delete next.headers[name];
  if (!becomesGet) return next;
  for (const name of BODY_HEADERS) delete next.headers[name];
  return { ...next, method: 'GET', body: NO_BODY };
}

async function send(call: FetchCall, { respond }: TrialContext, signal: AbortSignal | undefined): Promise<Response> {
  let request = call.request instanceof Promise ? await call.request : call.request;
  for (let hops = 0; hops <= LIMITS.redirects; hops++) {
    const response = await answer(request, respond, signal);
    const location = REDIRECTS.includes(response.status) ? response.headers.get('location') : null;
    if (location === null || call.redirect === 'manual') {
      return locate(response, request.url.replace(/#.*/, ''), hops > 0);
    }
    if (call.redirect === 'error') throw new Error('unexpected redirect');
    // A header is read as Latin-1, and servers write an address in UTF-8.
    const next = new URL(Buffer.from(location, 'latin1').toString(), request.url);
    if (!/^https?:$/.test(next.protocol)) throw new Error('URL scheme must be a HTTP(S) scheme');
    request = redirected(request, response.status, next);
  }
  throw new Error('redirect count exceeded');
}

async function fetchInTrial(context: TrialContext, ...[input, init]: Parameters<Fetch>): Promise<Response> {
  const signal = init?.signal ?? (input instanceof PlainRequest ? input.signal : undefined);
  signal?.throwIfAborted();
  const sent = send(readCall(input, init), context, signal);
  context.track(sent);
  try {
    return await (signal ? unlessAborted(sent, signal) : sent);
  } catch (error) {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause: error });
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
