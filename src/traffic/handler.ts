import { getResponse, HttpHandler } from 'msw';
import { type Responder, refusal } from './responder.ts';
import { type Known, respondTo, toResponse } from './web-messages.ts';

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
      response: await respondTo(request, route.respond, route.known),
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
