import type { GuardedCall, TrialGuard } from '../domain/guard.ts';
import { type HttpResponse, type ParsedRequest, parseRequest, REDIRECTS, redirectsAsGet } from '../domain/http.ts';
import { LIMITS } from '../domain/limits.ts';
import type { ModelApi, SearchProvider } from '../domain/provider.ts';
import { isCredentialHeader } from '../evidence/credential-names.ts';
import { isOnHost } from '../evidence/hosts.ts';
import { MODEL_APIS, SEARCH_PROVIDERS } from '../providers/index.ts';
import { subjectOf, toCall } from './call.ts';
import { isReadablePage } from './scanner.ts';
import { RefusedError } from './wrap-tool.ts';

type HttpCall = Exclude<GuardedCall, { kind: 'tool' }>;
type Recognised = { call: HttpCall; provider?: SearchProvider; api?: ModelApi };

function recognise(request: ParsedRequest): Recognised {
  for (const provider of SEARCH_PROVIDERS.filter(({ hosts }) => hosts.some((host) => isOnHost(request.url, host)))) {
    const lookup = provider.readRequest(request, new Date());
    if (lookup) return { provider, call: { kind: 'request', request, live: true, provider: provider.name, lookup } };
  }
  for (const api of MODEL_APIS) {
    const call = api.readRequest(request);
    if (call) return { api, call: { kind: 'model', request, live: true, call } };
  }
  return { call: { kind: 'request', request, live: true } };
}

async function copyOf(response: Response): Promise<HttpResponse> {
  const body = Buffer.from(await response.clone().arrayBuffer());
  return { status: response.status, headers: Object.fromEntries(response.headers), body };
}

/** The next hop by the rules of `fetch`, and without credentials where it leaves the origin. */
function redirected(request: ParsedRequest, status: number, location: string): ParsedRequest {
  const url = new URL(location, request.url);
  const becomesGet = redirectsAsGet(status, request.method);
  const headers = Object.entries(request.headers).filter(
    ([name]) =>
      !(becomesGet && name.startsWith('content-')) &&
      (url.origin === request.url.origin || !isCredentialHeader(name, [])),
  );
  const { method, body } = becomesGet ? { method: 'GET', body: Buffer.alloc(0) } : request;
  return parseRequest({ method, url: url.href, headers: Object.fromEntries(headers), body });
}

async function screened(guard: TrialGuard, { call, provider, api }: Recognised, response: Response): Promise<Response> {
  if (!guard.screen || !response.ok || api) return response;
  if (provider && call.kind === 'request' && call.lookup) {
    const result = provider.readResponse(await copyOf(response), call.request, new Date());
    if (!('documents' in result)) return response;
    const kept = await guard.screen(result.documents);
    if (kept.length === result.documents.length) return response;
    const { body, ...init } = provider.writeResponse(kept, call.request, call.lookup);
    return new Response(body, init);
  }
  if (!isReadablePage(response.headers.get('content-type'))) return response;
  const url = subjectOf(toCall(call));
  const [kept] = await guard.screen([{ url, title: null, text: await response.clone().text(), published: null }]);
  // Not the reason, which quotes the page: this message may be handed to the model.
  if (!kept) throw new RefusedError(`${url} was withheld by a guard.`);
  return response;
}

/** `fetch` behind a guard. It follows redirects itself, so that each hop is admitted before it is made. */
export function guardedFetch(guard: TrialGuard, send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    // A Request cannot be made for an address with userinfo, and the guard should be the one to refuse that.
    const given = new Request(input instanceof Request ? input : new URL(url).origin, init);
    const { method, signal, redirect } = given;
    const body = Buffer.from(await given.arrayBuffer());
    let request = parseRequest({ method, url, headers: Object.fromEntries(given.headers), body });
    for (let hop = 0; hop <= LIMITS.redirects; hop++) {
      const recognised = recognise(request);
      const { refusal, settle } = await guard.admit(recognised.call);
      if (refusal) throw new RefusedError(`${subjectOf(toCall(recognised.call))} was ${refusal}`);
      const sent = {
        method: request.method,
        headers: request.headers,
        body: request.body.length > 0 ? request.body : null,
      };
      const response = await send(request.url, { ...init, ...sent, signal, redirect: 'manual' }).catch((error) => {
        settle?.(null);
        throw error;
      });
      if (settle) {
        copyOf(response)
          .then((copy) => recognised.api?.readResponse(copy).usage ?? null)
          .then(settle, () => settle(null));
      }
      const location = REDIRECTS.includes(response.status) ? response.headers.get('location') : null;
      if (location === null || redirect === 'manual') return screened(guard, recognised, response);
      await response.arrayBuffer();
      if (redirect === 'error') throw new TypeError('fetch failed: unexpected redirect');
      request = redirected(request, response.status, location);
    }
    throw new TypeError(`fetch failed: more than ${LIMITS.redirects} redirects`);
  };
}
