import { tryParseExact } from '../../domain/exact-json.ts';
import { jsonOf, jsonResponse, type ParsedRequest } from '../../domain/http.ts';
import type { Document, SearchProvider } from '../../domain/provider.ts';
import { failureOf } from '../complaint.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { searchFromTerms } from '../search-terms.ts';
import { usualDocuments } from '../usual-shapes.ts';
import { documentOf, unreadable } from '../wire-provider.ts';
import { readToolResult, type ServedItem, type ToolItem } from './tool-result.ts';

/** Every MCP request is recorded under this reserved name, whatever carried it. The path names the server. */
export const MCP_HOST = 'mcp.samefacts.invalid';

/** A query alone is not enough: a database's tool has one too, and the pool must never answer that. */
const SEARCH_TOOL = /search|retriev|news/i;

/** The arguments of a tool call, by their names in lower case and without separators. */
function argumentsOf(params: Fields): (...names: string[]) => unknown {
  const entries = Object.entries(fieldsOf(params.arguments));
  const values = new Map(entries.map(([name, value]) => [name.toLowerCase().replace(/[-_]/g, ''), value]));
  return (...names) => names.map((name) => values.get(name)).find((value) => value !== undefined && value !== null);
}

export const toolOf = (json: unknown): string => textOf(fieldsOf(fieldsOf(json).params).name) ?? '';

function queryOf(json: unknown): string | undefined {
  const { method, params, after } = fieldsOf(json);
  // After the trial's own writes, a search reads what the trial stored, and no pool can answer that.
  if (method !== 'tools/call' || after || !SEARCH_TOOL.test(toolOf(json))) return undefined;
  return textOf(argumentsOf(fieldsOf(params))('query', 'q', 'searchquery', 'searchterm', 'keywords', 'question'));
}

export const isSearchCall = (json: unknown): boolean => queryOf(json) !== undefined;

const formatOf = ({ url, json }: ParsedRequest): string => `mcp ${url.pathname} ${toolOf(json)}`;

/** Calls of MCP search tools. An answer from the pool lists its documents, for the caller to put in the tool's shape. */
export const mcp: SearchProvider = {
  name: 'mcp',
  hosts: [MCP_HOST],
  readRequest({ json }, now) {
    const query = queryOf(json);
    if (query === undefined) return undefined;
    const argument = argumentsOf(fieldsOf(fieldsOf(json).params));
    const terms = {
      query,
      count: amountOf(argument('count', 'limit', 'k', 'topk', 'n', 'num', 'maxresults', 'numresults', 'narticles')),
      offset: amountOf(argument('offset')),
      includeDomains: textsOf(argument('includedomains')),
      excludeDomains: textsOf(argument('excludedomains')),
      after: textOf(argument('after', 'since', 'startdate', 'fromdate', 'datefrom', 'startpublisheddate')),
      before: textOf(argument('before', 'until', 'enddate', 'todate', 'dateto', 'endpublisheddate')),
    };
    return searchFromTerms(terms, now);
  },
  readResponse(response, request, now) {
    const body = fieldsOf(tryParseExact(response.body.toString()));
    const failure = failureOf(response, body)?.replace(/^HTTP 500: /, '') ?? textOf(fieldsOf(body.error).message);
    if (failure) return { error: failure };
    if (!Array.isArray(fieldsOf(body.result).content)) return unreadable('an MCP tool', 'has no content', response);
    const found = readToolResult(fieldsOf(body.result));
    const documents = usualDocuments(found, toolOf(request.json)).flatMap(({ url, title, text, published }, at) => {
      const document = documentOf({ url, title, text, published }, now);
      return document ? [{ ...document, source: { format: formatOf(request), item: found[at]?.item } }] : [];
    });
    return { documents };
  },
  readMarkup({ body }) {
    const { content, structuredContent } = fieldsOf(fieldsOf(jsonOf(body)).result);
    const data = recordsOf(content).flatMap(({ text }) => jsonOf(Buffer.from(textOf(text) ?? '')) ?? []);
    return data.length > 0 ? data : structuredContent;
  },
  writeResponse(documents, request, lookup) {
    const served = ({ url, title, text, published, source }: Document): ServedItem => {
      const item = source?.format === formatOf(request) ? (source.item as ToolItem) : undefined;
      return { url, title, text, published, item };
    };
    return jsonResponse({ lookup, documents: documents.map(served) });
  },
};
