import { type HttpRequest, NO_BODY } from '../../domain/http.ts';
import type { Reply } from '../responder.ts';

/** Whether a client asks for a body only if its own copy is out of date. */
export function isRevalidation({ method, headers }: Pick<HttpRequest, 'method' | 'headers'>): boolean {
  return (method === 'GET' || method === 'HEAD') && ('if-none-match' in headers || 'if-modified-since' in headers);
}

/** The request as it goes live: a 304 would leave nothing to give a trial that has no copy. */
export function unconditional(request: HttpRequest): HttpRequest {
  if (!isRevalidation(request)) return request;
  const { 'if-none-match': _tags, 'if-modified-since': _date, ...headers } = request.headers;
  return { ...request, headers };
}

const strong = (tag: string): string => tag.trim().replace(/^W\//, '');

/** 304 where the client's copy is the recorded one. A copy of a later date is not, so only the same date counts. */
export function revalidated(request: HttpRequest, reply: Reply): Reply {
  if (!isRevalidation(request) || reply.status !== 200 || !Buffer.isBuffer(reply.body)) return reply;
  const { 'if-none-match': tags, 'if-modified-since': date = '' } = request.headers;
  const { etag, 'last-modified': modified = '' } = reply.headers;
  const isCurrent =
    tags === undefined
      ? Date.parse(date) === Date.parse(modified)
      : tags.split(',').some((tag) => tag === '*' || (etag !== undefined && strong(tag) === strong(etag)));
  return isCurrent ? { status: 304, headers: reply.headers, body: NO_BODY } : reply;
}
