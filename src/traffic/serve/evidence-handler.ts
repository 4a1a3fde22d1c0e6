import { type HttpHandler, http } from 'msw';
import type { HttpRequest } from '../../domain/http.ts';
import type { Responder } from '../responder.ts';
import { toResponse } from '../web-messages.ts';
import type { FrozenRecording } from './frozen-recording.ts';

export type { HttpHandler };

/** Reads a copy, since the next handler needs the body unread. */
async function readCopy(request: Request): Promise<HttpRequest> {
  const body = Buffer.from(await request.clone().arrayBuffer());
  return { method: request.method, url: request.url, headers: Object.fromEntries(request.headers), body };
}

/** For a user's own `setupServer`. It answers at every origin of evidence, and leaves the rest to their handlers. */
export function evidenceHandler({ sources, inspector }: FrozenRecording, respond: Responder): HttpHandler {
  async function isEvidence({ request }: { request: Request }): Promise<boolean> {
    if (!sources.covers(new URL(request.url))) return false;
    // One origin may serve both search and a model.
    return inspector.inspect(await readCopy(request), () => new Date()).kind !== 'model';
  }

  return http.all(isEvidence, async ({ request }) => {
    const reply = await respond(await readCopy(request), { signal: request.signal });
    return toResponse(reply, request.method);
  });
}
