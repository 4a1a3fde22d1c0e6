import type { HttpRequest, HttpResponse } from '../../domain/http.ts';
import type { ModelApi } from '../../domain/provider.ts';
import { type Capture, Inspector } from '../../evidence/inspector.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';

const ANY_API: ModelApi = {
  name: 'scorer',
  readRequest: () => undefined,
  readResponse: () => ({ model: null, text: '', usage: null, error: null, providerSearches: [] }),
};

/**
 * Takes every request of a scorer for a model call, whatever it asks of whom. So none is filed as evidence, where it
 * would change the digest and could carry the reference answer to a pipeline.
 */
export class ScorerInspector extends Inspector {
  override inspect(raw: HttpRequest, now: () => Date): InspectedRequest {
    const seen = super.inspect(raw, now);
    if (seen.kind === 'model') return seen;
    const { request, key, noise, credentials, guessed } = seen;
    const call = { model: request.url.host, stream: false, maxOutputTokens: null, searchesWeb: false };
    return { request, key, noise, credentials, guessed, kind: 'model', api: ANY_API, call };
  }

  /** Read as a plain reply, so that a token in it is still redacted. */
  override capture(seen: InspectedRequest, raw: HttpResponse, capturedAt: Date): Capture {
    if (seen.kind !== 'model' || seen.api !== ANY_API) return super.capture(seen, raw, capturedAt);
    const capture = super.capture({ ...seen, kind: 'http', onProvider: false }, raw, capturedAt);
    return capture.kind === 'token' ? capture : { ...capture, kind: 'model', documents: [] };
  }
}
