import { type HttpResponse, jsonOf, jsonResponse, type ParsedRequest } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';
import type { Document, Lookup, LookupResult, SearchProvider } from '../domain/provider.ts';
import { complaintIn, excuseIn, failureOf, quote } from './complaint.ts';
import { readPublished } from './dates.ts';
import { type Fields, fieldsOf, optionsOf, textOf, withOption } from './fields.ts';

/** One result as it stands on the wire. */
export interface WireDocument {
  url: unknown;
  title: unknown;
  text: unknown;
  published?: unknown;
  page?: unknown;
}

/** A document to write, with the result as it was recorded if that was in this same format. */
export type Served = Document & { recorded: Fields | undefined };

export interface Asking {
  options: Fields;
  url: URL;
}

/** One path of an API that speaks JSON. */
export interface Endpoint {
  /** Matched against the end of the path, since a gateway may add a prefix. */
  path: RegExp;
  /** Chooses among endpoints that share a path. */
  when?(asking: Asking): boolean;
  read(asking: Asking, now: Date): Lookup | undefined;
  /** The list of results. Anything but a list means that the reply is not in this format. */
  results(body: Fields, asking: Asking): unknown;
  document(result: Fields, asking: Asking, now: Date): WireDocument;
  /** A failure that shows only in this API's own fields. Asked when a reply holds no results. */
  complaint?(body: Fields): string | undefined;
  write(documents: Served[], asking: Asking, lookup: Lookup): unknown;
  /** The option that sets the number of results, and the most that the API allows. */
  count?: { option: string; most: number };
}

export interface WireProvider extends SearchProvider {
  /** The request that a bare response body must have answered, as far as it tells; undefined if it is not ours. */
  requestFor(body: Fields): { url: string; json?: Fields } | undefined;
}

type Definition = Pick<WireProvider, 'name' | 'hosts' | 'credentials' | 'noise' | 'requestFor'> & {
  endpoints: Record<string, Endpoint>;
};

export function documentOf({ url, title, text, published, page }: WireDocument, now: Date): Document | undefined {
  if (typeof url !== 'string' || url === '') return undefined;
  return {
    url,
    title: textOf(title) ?? null,
    text: textOf(text) ?? '',
    published: readPublished(published, now),
    ...(typeof page === 'string' && page !== '' && { page }),
  };
}

export function unreadable(provider: string, fault: string, { body }: HttpResponse): LookupResult {
  const start = quote(body.toString('utf8', 0, 2000));
  return { unreadable: `the reply from ${provider} ${fault}. ${start ? `It begins: ${start}` : 'It is empty.'}` };
}

/** A provider from the description of its endpoints. */
export function wireProvider({ endpoints, ...identity }: Definition): WireProvider {
  const { name } = identity;
  const formats = Object.entries(endpoints).map(([key, endpoint]) => ({ format: `${name} ${key}`, endpoint }));

  function route(request: ParsedRequest): { format: string; endpoint: Endpoint; asking: Asking } | undefined {
    const path = request.url.pathname.replace(/\/$/, '');
    const asking = { options: optionsOf(request), url: request.url };
    const found = formats.find(({ endpoint }) => endpoint.path.test(path) && (endpoint.when?.(asking) ?? true));
    return found && { ...found, asking };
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
      const json = jsonOf(response.body);
      const failure = failureOf(response, json);
      if (failure) return { error: failure };
      if (json === undefined) return unreadable(name, 'is not JSON', response);
      const body = fieldsOf(json);
      const results = endpoint.results(body, asking);
      if (!Array.isArray(results) || results.length === 0) {
        const error = (endpoint.complaint ?? complaintIn)(body) ?? excuseIn(body);
        if (error) return { error };
        return Array.isArray(results) ? { documents: [] } : unreadable(name, 'has no list of results', response);
      }
      const documents = results.filter(isRecord).flatMap((item): Document[] => {
        const document = documentOf(endpoint.document(item, asking, now), now);
        return document ? [{ ...document, source: { format, item } }] : [];
      });
      return documents.length > 0 ? { documents } : unreadable(name, 'has results without URLs', response);
    },
    writeResponse(documents, request, lookup) {
      const { format, endpoint, asking } = routed(request);
      const served = documents.map(({ source, ...document }) => ({
        ...document,
        recorded: source?.format === format ? fieldsOf(source.item) : undefined,
      }));
      return jsonResponse(endpoint.write(served, asking, lookup));
    },
    widen(request, count) {
      const limit = routed(request).endpoint.count;
      if (limit) return withOption(request, limit.option, Math.min(count, limit.most));
      return { method: request.method, url: request.url.href, headers: request.headers, body: request.body };
    },
  };
}
