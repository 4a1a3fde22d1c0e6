import { RequestHandler } from 'msw';
import type { HttpRequest } from '../domain/http.ts';
import { PlainRequest } from './plain-classes.ts';
import type { Responder } from './responder.ts';
import { toResponse } from './web-messages.ts';

type Run = Parameters<RequestHandler['run']>[0];
type Call = Run['resolutionContext'] & { resolve(): Promise<Response> };

/** Answers every request. MSW's own `http.all` would match its path, and add a jar of cookies that trials share. */
class GatewayHandler extends RequestHandler {
  constructor() {
    super({ info: { header: 'samefacts' }, resolver: ({ resolve }) => resolve() });
  }

  override async parse({ resolutionContext }: Run): Promise<unknown> {
    return resolutionContext;
  }

  predicate(): boolean {
    return true;
  }

  protected override extendResolverArgs({ parsedResult }: { parsedResult: Call }): Call {
    return parsedResult;
  }

  log(): void {}
}

const handler = new GatewayHandler();
/** MSW copies the request that it is given, and tees its body. The gateway reads the real one. */
let standIn: Request | undefined;

/** Answers an intercepted request through the MSW handler. It rejects only to reproduce a network error. */
export async function answer(request: HttpRequest, respond: Responder, signal?: AbortSignal): Promise<Response> {
  standIn ??= new PlainRequest('http://samefacts.invalid');
  const call: Call = { resolve: () => respond(request, { signal }).then((reply) => toResponse(reply, request.method)) };
  const response = (await handler.run({ request: standIn, requestId: '', resolutionContext: call }))?.response;
  if (!response) throw new Error('MSW did not call the handler');
  return response;
}
