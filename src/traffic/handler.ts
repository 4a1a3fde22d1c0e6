import type { HttpRequest } from '../domain/http.ts';
import { PlainRequest } from './plain-classes.ts';
import type { Responder } from './responder.ts';
import { toResponse } from './web-messages.ts';

let msw: typeof import('msw') | undefined;

/** MSW is our slowest import, so it is loaded only by a command that serves requests. */
export async function loadMsw(): Promise<typeof import('msw')> {
  msw ??= await import('msw');
  return msw;
}

/** A predicate, because MSW's `'*'` decodes the path and throws on a stray percent sign. */
const everyRequest = (): boolean => true;

/** Answers an intercepted request through an MSW handler. It rejects only to reproduce a network error. */
export async function answer(request: HttpRequest, respond: Responder, signal?: AbortSignal): Promise<Response> {
  const { getResponse, http } = msw ?? (await loadMsw());
  const handler = http.all(everyRequest, async () => toResponse(await respond(request, { signal }), request.method));
  // MSW gets only the URL: it would tee a body, and add the cookies of its process-wide jar to the headers.
  const response = await getResponse([handler], new PlainRequest(request.url));
  if (!response) throw new Error('MSW did not call the handler');
  return response;
}
