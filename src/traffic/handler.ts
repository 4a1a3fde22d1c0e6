import { STATUS_CODES } from 'node:http';
import { getResponse, HttpHandler } from 'msw';
import { type HeaderMap, type HttpRequest, NO_BODY } from '../domain/http.ts';
import { LIMITS } from '../domain/limits.ts';
import { PlainResponse, toBufferedResponse } from './buffered-response.ts';
import { type Reply, type Responder, refusal } from './responder.ts';

const NO_CONTENT = [101, 103, 204, 205, 304];

/** What a front door already knows of a request, so that the handler need not read it back out of a stream. */
export interface Known {
  body?: Buffer;
  signal?: AbortSignal;
}

async function readBody({ body }: Request): Promise<Buffer> {
  if (!body) return NO_BODY;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.bodyBytes) break;
  }
  return Buffer.concat(chunks);
}

export function headerPairs(headers: HeaderMap): [string, string][] {
  return Object.entries(headers).flatMap(([name, value]) =>
    value.split('\n').map((line): [string, string] => [name, line]),
  );
}

/** A plain Response: MSW's own would fill a cookie jar that every trial shares. */
function toResponse({ status, headers, body }: Reply, method: string): Response {
  const bodiless = NO_CONTENT.includes(status) || method === 'HEAD';
  const init = { status: Math.min(status, 599), statusText: STATUS_CODES[status] ?? '', headers: headerPairs(headers) };
  const isBuffered = !bodiless && Buffer.isBuffer(body) && status <= 599;
  if (isBuffered) return toBufferedResponse(body, init);
  const response = new PlainResponse(bodiless ? null : body, init);
  // Some sites answer 999, which a Response cannot be made with.
  return status > 599 ? Object.defineProperty(response, 'status', { value: status }) : response;
}

async function resolve(request: Request, respond: Responder, known: Known = {}): Promise<Response> {
  const { method, url } = request;
  const read: HttpRequest = {
    method,
    url,
    headers: Object.fromEntries(request.headers),
    body: known.body ?? (await readBody(request)),
  };
  return toResponse(await respond(read, { signal: known.signal ?? request.signal }), method);
}

type Route = (request: Request) => { respond: Responder; known?: Known } | undefined;

/**
 * The one MSW handler. It answers every request that it has a responder for, since MSW lets an unanswered one go live,
 * and it skips MSW's cloning, path matching and cookie jar.
 */
export class FrozenHandler extends HttpHandler {
  readonly #route: Route;

  constructor(route: Route) {
    super(/.+/, '*', () => undefined);
    this.#route = route;
  }

  override async run({ request, requestId }: { request: Request; requestId: string }): ReturnType<HttpHandler['run']> {
    const route = this.#route(request);
    if (!route) return null;
    this.isUsed = true;
    const parsedResult = { match: { matches: true, params: {} }, cookies: {} };
    return {
      handler: this,
      request,
      requestId,
      parsedResult,
      response: await resolve(request, route.respond, route.known),
    };
  }
}

const routes = new WeakMap<Request, ReturnType<Route>>();
const handlers = [new FrozenHandler((request) => routes.get(request))];

/** Runs a request through the handler. It rejects only where the responder reproduces a network error. */
export async function answer(request: Request, respond: Responder, known?: Known): Promise<Response> {
  routes.set(request, { respond, known });
  return (await getResponse(handlers, request)) ?? toResponse(refusal('no handler answered'), request.method);
}
