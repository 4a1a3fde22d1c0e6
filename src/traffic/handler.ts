import { getResponse, HttpHandler } from 'msw';
import type { Responder } from './responder.ts';
import { type Known, respondTo } from './web-messages.ts';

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

/** MSW calls the handler before `getResponse` first yields, so this is still the route of the request in hand. */
let route: ReturnType<Route>;
const handlers = [new FrozenHandler(() => route)];

/** Runs a request through the handler. It rejects only where the responder reproduces a network error. */
export function answer(request: Request, respond: Responder, known?: Known): Promise<Response> {
  route = { respond, known };
  const answered = getResponse(handlers, request);
  // Should MSW ever call it later, the request is refused, and never reaches another trial.
  route = undefined;
  return answered.then((response) => response ?? Promise.reject(new Error('MSW did not call the handler')));
}
