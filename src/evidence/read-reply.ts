import { STATUS_CODES } from 'node:http';
import type { NewExchange } from '../domain/exchange.ts';
import { type HttpResponse, jsonOf } from '../domain/http.ts';
import { LIMITS } from '../domain/limits.ts';
import { failureOf } from '../providers/complaint.ts';
import { STORED_OBJECTS } from '../providers/models/stored-objects.ts';
import { type InspectedRequest, labelsOf } from './request-role.ts';

export interface Reading extends Pick<NewExchange, 'provider' | 'query' | 'model' | 'documents' | 'unreadable'> {
  /** The server's error message. A reply that has one is logged as a failure, and never frozen. */
  error: string | null;
}

const TRANSIENT_STATUSES = [407, 408, 421, 425, 429];
/** For a request that carried a credential, these say that it is bad or spent, which the user can fix. */
const CREDENTIAL_STATUSES = [401, 402, 403];

const statusLine = (status: number): string => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** GitHub and others report a rate limit under 403. */
function isTransient({ status, headers }: HttpResponse): boolean {
  const isLimited = 'retry-after' in headers || (status === 403 && headers['x-ratelimit-remaining'] === '0');
  return status >= 500 || TRANSIENT_STATUSES.includes(status) || (status >= 400 && isLimited);
}

/** A result is written out again in pool answers, which would overflow the stack. */
function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > LIMITS.nesting || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** What a redacted reply holds. A page's 404 is evidence like any other; a provider's error never is. */
export function readReply(inspected: InspectedRequest, response: HttpResponse, capturedAt: Date): Reading {
  const { status } = response;
  const nothing: Reading = { ...labelsOf(inspected), model: null, documents: [], error: null, unreadable: null };
  const isRedirect = status >= 300 && status < 400;
  if (status === 0 || isRedirect) return nothing;
  if (inspected.kind === 'http') {
    const refused = CREDENTIAL_STATUSES.includes(status) && inspected.credentials.length > 0;
    // Search providers report a bad key or spent credit under 400 as well.
    if (inspected.onProvider && inspected.credentials.length > 0 && status >= 400 && status !== 404) {
      return { ...nothing, error: failureOf(response, jsonOf(response.body)) ?? statusLine(status) };
    }
    return {
      ...nothing,
      error: isTransient(response) || refused ? statusLine(status) : null,
    };
  }
  const byStatus = status >= 400 ? statusLine(status) : null;
  if (inspected.kind === 'model') {
    const { model, usage, providerSearches, error } = inspected.api.readResponse(response);
    const facts = { requested: inspected.call.model, answeredAs: model, usage, providerSearches };
    // Making a thread or polling a job uses no model.
    const isHousekeeping = inspected.api.name === STORED_OBJECTS && !usage;
    return { ...nothing, model: isHousekeeping ? null : facts, error: error ?? byStatus };
  }
  const result = inspected.provider.readResponse(response, inspected.request, capturedAt);
  const isNoSuchPage = status === 404 && inspected.kind === 'fetch' && 'documents' in result;
  if ('error' in result || (byStatus && !isNoSuchPage))
    return { ...nothing, error: 'error' in result ? result.error : byStatus };
  if ('documents' in result && result.documents.some(({ source }) => isTooDeep(source?.item))) {
    return { ...nothing, unreadable: `a result is nested over the limit of ${LIMITS.nesting} levels` };
  }
  return { ...nothing, ...result };
}
