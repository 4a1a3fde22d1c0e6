import { STATUS_CODES } from 'node:http';
import { type HeaderMap, type HttpRequest, NO_BODY } from '../domain/http.ts';
import { LIMITS } from '../domain/limits.ts';
import { toBufferedResponse } from './buffered-response.ts';
import { PlainResponse } from './plain-classes.ts';
import type { Reply } from './responder.ts';

const NO_CONTENT = [101, 103, 204, 205, 304];

type Incoming = Pick<Request, 'method' | 'url' | 'headers'> & { body: AsyncIterable<Uint8Array> | null };

/** Stops reading once the body is over the limit, which the responder then refuses. */
export async function readRequest({ method, url, headers, body }: Incoming): Promise<HttpRequest> {
  const head = { method, url, headers: Object.fromEntries(headers) };
  if (!body) return { ...head, body: NO_BODY };
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.bodyBytes) break;
  }
  return { ...head, body: Buffer.concat(chunks) };
}

function* headerPairs(headers: HeaderMap): Generator<[string, string]> {
  for (const [name, value] of Object.entries(headers)) for (const line of value.split('\n')) yield [name, line];
}

/** A plain Response: MSW's `HttpResponse` would fill a cookie jar that every trial shares. */
export function toResponse({ status, headers, body }: Reply, method: string): Response {
  const bodiless = NO_CONTENT.includes(status) || method === 'HEAD';
  const statusText = STATUS_CODES[status] ?? '';
  if (!bodiless && Buffer.isBuffer(body)) return toBufferedResponse(body, { status, statusText }, headerPairs(headers));
  const head = { status: Math.min(status, 599), statusText, headers: [...headerPairs(headers)] };
  const response = new PlainResponse(bodiless ? null : body, head);
  // Some sites answer 999, which a Response cannot be made with.
  return status > 599 ? Object.defineProperty(response, 'status', { value: status }) : response;
}
