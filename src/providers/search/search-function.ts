import { type HttpRequest, type HttpResponse, jsonOf, jsonResponse } from '../../domain/http.ts';
import type { Document, SearchProvider } from '../../domain/provider.ts';
import { failureOf } from '../complaint.ts';
import { fieldsOf, listOf, recordsOf } from '../fields.ts';
import { type FoundDocument, type SearchTerms, searchFromTerms } from '../search-terms.ts';
import { documentOf, unreadable } from '../wire-provider.ts';

/** `.invalid` is reserved, so no such request can ever reach a real host. */
const DOMAIN = 'samefacts.invalid';
export const FUNCTION_ORIGIN = `https://function.${DOMAIN}`;

/** A call of a search function, as a request. The arguments are there so that calls which differ never match. */
export function functionRequest(name: string, terms: SearchTerms, args: unknown): HttpRequest {
  return {
    method: 'POST',
    url: `${FUNCTION_ORIGIN}/${encodeURIComponent(name)}`,
    headers: { 'content-type': 'application/json' },
    body: Buffer.from(JSON.stringify({ search: terms, arguments: args })),
  };
}

/** What the function returned, beside the documents in it: a recording is read without the user's code. */
export function functionResponse(returned: unknown, documents: FoundDocument[]): HttpResponse {
  return jsonResponse({ returned, documents });
}

export const searchFunction: SearchProvider = {
  name: 'function',
  hosts: [`*.${DOMAIN}`],
  readRequest: ({ json }, now) => searchFromTerms(fieldsOf(fieldsOf(json).search) as unknown as SearchTerms, now),
  readResponse(response, request, now) {
    const body = fieldsOf(jsonOf(response.body));
    const failure = failureOf(response, body);
    if (failure) return { error: failure.replace(/^HTTP \d+: /, '') };
    if (!Array.isArray(body.documents)) return unreadable('a search function', 'has no documents', response);
    const format = `function ${request.url.pathname}`;
    const items = listOf(body.returned).length === body.documents.length ? listOf(body.returned) : undefined;
    const documents = recordsOf(body.documents).flatMap(({ url, title, text, published, page }, index): Document[] => {
      const document = documentOf({ url, title, text, published, page }, now);
      return document ? [{ ...document, ...(items && { source: { format, item: items[index] } }) }] : [];
    });
    return { documents };
  },
  writeResponse: (documents, request) =>
    jsonResponse({
      documents: documents.map(({ url, title, text, published, page, source }) => ({
        url,
        title,
        text,
        published,
        page,
        result: source?.format === `function ${request.url.pathname}` ? source.item : undefined,
      })),
    }),
};
