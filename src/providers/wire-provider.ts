import { parseExact } from '../domain/exact-json.ts';
import { type HeaderMap, type HttpResponse, jsonOf, jsonResponse, type ParsedRequest } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';
import type { Document, Lookup, LookupResult, SearchProvider } from '../domain/provider.ts';
import { complaintIn, excuseIn, failureOf, quote } from './complaint.ts';
import { readPublished } from './dates.ts';
import { type Fields, fieldsOf, optionsOf, textOf, withOption } from './fields.ts';
import { NO_DATE } from './synthesis.ts';

/** One result as it stands on the wire. */
export interface WireDocument {
  url?: unknown;
  title?: unknown;
  text?: unknown;
  published?: unknown;
  revised?: unknown;
  page?: unknown;
}

/** A document to write. */
export interface Served extends Document {
  /** The result as it was recorded, if that was from this same endpoint. */
  recorded: Fields | undefined;
  /** The same, from any endpoint of this API. */
  related: Fields | undefined;
}

export interface Asking {
  options: Fields;
  url: URL;
  method: string;
  headers: HeaderMap;
}

/** One path of an API. */
export interface Endpoint {
  /** Matched against the end of the path, since a gateway may add a prefix. */
  path: RegExp;
  /** Chooses among endpoints that share a path. */
  when?(asking: Asking): boolean;
  read(asking: Asking, now: Date): Lookup | undefined;
  /** For a reply that is not JSON: its content type, and its fields. Undefined where it is not in this format. */
  text?: { type: string; parse(text: string, status: number): Fields | undefined };
  /** A 404 says that there is no such document, which is evidence and no failure. */
  mayNotExist?: boolean;
  /** The list of results. Anything but a list means that the reply is not in this format. */
  results(body: Fields, asking: Asking): unknown;
  /** Left out where a result has the names of a `WireDocument` already. */
  document?(result: Fields, asking: Asking, now: Date): WireDocument;
  /** A failure that shows only in this API's own fields. Asked when a reply holds no results. */
  complaint?(body: Fields): string | undefined;
  /** JSON data, or text. */
  write(documents: Served[], asking: Asking, lookup: Lookup): unknown;
  /** The option that sets the number of results, and the most that the API allows. */
  count?: { option: string; most: number };
}

export interface WireProvider extends SearchProvider {
  /** The request that a bare response body must have answered, as far as it tells; undefined if it is not ours. */
  requestFor?(body: Fields): { url: string; json?: Fields } | undefined;
}

type Definition = Omit<WireProvider, 'readRequest' | 'readResponse' | 'readMarkup' | 'writeResponse' | 'widen'> & {
  endpoints: Record<string, Endpoint>;
};

export function documentOf(result: WireDocument, now: Date): Document | undefined {
  const { url, title, text, published, page } = result;
  const revised = readPublished(result.revised, now);
  if (typeof url !== 'string' || url === '') return undefined;
  return {
    url,
    title: textOf(title) ?? null,
    text: textOf(text) ?? '',
    published: published === NO_DATE ? null : readPublished(published, now),
    ...(revised && { revised }),
    ...(typeof page === 'string' && page !== '' && { page }),
  };
}

export function unreadable(provider: string, fault: string, { body }: HttpResponse): LookupResult {
  const start = quote(body.toString('utf8', 0, 2000));
  return { unreadable: `the reply from ${provider} ${fault}. ${start ? `It begins: ${start}` : 'It is empty.'}` };
}

function parse({ body, status }: HttpResponse, { text }: Endpoint): unknown {
  const json = jsonOf(body);
  return json === undefined ? text?.parse(body.toString(), status) : (parseExact(body.toString()) ?? json);
}

/** A provider from the description of its endpoints. */
export function wireProvider({ endpoints, ...identity }: Definition): WireProvider {
  const { name } = identity;
  const formats = Object.entries(endpoints).map(([key, endpoint]) => ({ format: `${name} ${key}`, endpoint }));

  function route(request: ParsedRequest): { format: string; endpoint: Endpoint; asking: Asking } | undefined {
    const path = request.url.pathname.replace(/\/$/, '');
    const asking = { options: optionsOf(request), url: request.url, method: request.method, headers: request.headers };
    const found = formats.find(({ endpoint }) => endpoint.path.test(path) && (endpoint.when?.(asking) ?? true));
    return found && { asking, ...found };
  }

  function routed(request: ParsedRequest): NonNullable<ReturnType<typeof route>> {
    const found = route(request);
    if (!found) throw new Error(`${name} has no search at ${request.url.pathname}`);
    return found;
  }

  return {
    ...identity,
    readRequest(request, now) {
      const found = request.method === 'GET' || request.method === 'POST' ? route(request) : undefined;
      return found?.endpoint.read(found.asking, now);
    },
    readResponse(response, request, now) {
      const { format, endpoint, asking } = routed(request);
      if (endpoint.mayNotExist && response.status === 404) return { documents: [] };
      const parsed = parse(response, endpoint);
      const failure = failureOf(response, parsed);
      if (failure) return { error: failure };
      if (parsed === undefined)
        return unreadable(name, endpoint.text ? 'is not in its format' : 'is not JSON', response);
      const body = fieldsOf(parsed);
      const results = endpoint.results(body, asking);
      if (!Array.isArray(results) || results.length === 0) {
        const error = (endpoint.complaint ?? complaintIn)(body) ?? excuseIn(body);
        if (error) return { error };
        return Array.isArray(results) ? { documents: [] } : unreadable(name, 'has no list of results', response);
      }
      const documents = results.filter(isRecord).flatMap((item): Document[] => {
        const document = documentOf(endpoint.document?.(item, asking, now) ?? item, now);
        return document ? [{ ...document, source: { format, item } }] : [];
      });
      return documents.length > 0 ? { documents } : unreadable(name, 'has results without URLs', response);
    },
    readMarkup: ({ body, status }, request) => route(request)?.endpoint.text?.parse(body.toString(), status),
    writeResponse(documents, request, lookup) {
      const { format, endpoint, asking } = routed(request);
      const served = documents.map(({ source, ...document }) => ({
        ...document,
        recorded: source?.format === format ? fieldsOf(source.item) : undefined,
        related: source?.format.startsWith(`${name} `) ? fieldsOf(source.item) : undefined,
      }));
      const written = endpoint.write(served, asking, lookup);
      if (typeof written !== 'string') return jsonResponse(written);
      const headers = { 'content-type': `${endpoint.text?.type}; charset=utf-8` };
      return { status: 200, headers, body: Buffer.from(written) };
    },
    widen(request, count) {
      const limit = routed(request).endpoint.count;
      if (limit) return withOption(request, limit.option, Math.min(count, limit.most));
      return { method: request.method, url: request.url.href, headers: request.headers, body: request.body };
    },
  };
}
