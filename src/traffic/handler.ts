import { RequestHandler } from 'msw';
import type { HttpRequest } from '../domain/http.ts';
import { PlainRequest } from './plain-classes.ts';
import type { Responder } from './responder.ts';
import { toResponse } from './web-messages.ts';

/** Answers every request, by its id. MSW's own `http.all` would match its path, and add a jar of cookies that trials share. */
class GatewayHandler extends RequestHandler {
  constructor(resolve: (requestId: string) => Promise<Response> | undefined) {
    super({ info: { header: 'samefacts' }, resolver: ({ requestId }) => resolve(requestId) });
  }

  predicate(): boolean {
    return true;
  }

  log(): void {}
}

const inFlight = new Map<string, () => Promise<Response>>();
const handler = new GatewayHandler((requestId) => inFlight.get(requestId)?.());
/** MSW copies the request that it is given, and tees its body. The gateway reads the real one. */
let standIn: Request | undefined;
let requests = 0;

/** Answers an intercepted request through the MSW handler. It rejects only to reproduce a network error. */
export async function answer(request: HttpRequest, respond: Responder, signal?: AbortSignal): Promise<Response> {
  const requestId = String(++requests);
  standIn ??= new PlainRequest('http://samefacts.invalid');
  inFlight.set(requestId, () => respond(request, { signal }).then((reply) => toResponse(reply, request.method)));
  try {
    const response = (await handler.run({ request: standIn, requestId }))?.response;
    if (!response) throw new Error('MSW did not call the handler');
    return response;
  } finally {
    inFlight.delete(requestId);
  }
}
