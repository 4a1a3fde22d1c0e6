import { FrozenHandler } from '../handler.ts';
import type { Responder } from '../responder.ts';
import type { FrozenRecording } from './frozen-recording.ts';

export type { HttpHandler } from 'msw';

/** For a user's own `setupServer`. It answers at every origin of evidence, and leaves the rest to their handlers. */
export class EvidenceHandler extends FrozenHandler {
  readonly #frozen: FrozenRecording;

  constructor(frozen: FrozenRecording, respond: Responder) {
    super(() => ({ respond }));
    this.#frozen = frozen;
  }

  override async run(asked: Parameters<FrozenHandler['run']>[0]): ReturnType<FrozenHandler['run']> {
    const { method, url } = asked.request;
    const { sources, inspector } = this.#frozen;
    if (!sources.covers(new URL(url))) return null;
    // One gateway may serve both search and a model, and the next handler needs the body unread.
    const body = Buffer.from(await asked.request.clone().arrayBuffer());
    const request = { method, url, headers: Object.fromEntries(asked.request.headers), body };
    return inspector.inspect(request, () => new Date()).kind === 'model' ? null : super.run(asked);
  }
}
