// What keeps the recordings of the first release replaying as they did, although providers are now read more fully.
import { type HttpResponse, jsonOf, jsonResponse, type ParsedRequest } from '../domain/http.ts';
import type { SearchProvider } from '../domain/provider.ts';
import { fieldsOf, optionsOf, recordsOf } from '../providers/fields.ts';
import { SEARCH_PROVIDERS } from '../providers/index.ts';
import { NO_DATE, totalOf } from '../providers/synthesis.ts';
import type { RequestRole } from './request-role.ts';

const FIRST_PROVIDERS = new Set(
  'tavily exa brave serper serpapi google-cse searxng newsapi firecrawl wikipedia asknews perplexity function'.split(
    ' ',
  ),
);

/** Whether format 1 may hold such a request as plain HTTP, under the key that it had then. */
export function wasPlainHttp(role: RequestRole): boolean {
  if (role.kind === 'http') return false;
  if (role.kind === 'model') return role.api.name === 'gemini-interactions';
  if (role.provider.name === 'wikipedia') return role.kind === 'fetch';
  return SEARCH_PROVIDERS.includes(role.provider) && !FIRST_PROVIDERS.has(role.provider.name);
}

/** The request without the date windows that format 1 did not know: AskNews's strategies, and `when:7d`. */
function withoutNamedWindows(request: ParsedRequest): ParsedRequest {
  const url = new URL(request.url);
  const { strategy = 'default', q } = optionsOf(request);
  if (strategy !== 'default') url.searchParams.set('strategy', 'unknown');
  if (typeof q === 'string') url.searchParams.set('q', q.replaceAll('when:', 'when '));
  return { ...request, url };
}

/**
 * A provider that reads and answers byte for byte as format 1's did. A model's prompt may hold those bytes, so an
 * accepted run that was served from the pool reproduces only with them.
 */
export function asInFormat1(provider: SearchProvider): SearchProvider {
  const { collection: _, ...rest } = provider;
  if (!FIRST_PROVIDERS.has(provider.name)) return provider;
  return {
    ...rest,
    readRequest(request, now) {
      const lookup = provider.readRequest(request, now);
      if (lookup?.kind !== 'search' || !['asknews', 'serpapi'].includes(provider.name)) return lookup;
      const before = provider.readRequest(withoutNamedWindows(request), now);
      return before && { ...before, query: lookup.query };
    },
    writeResponse(documents, request, lookup): HttpResponse {
      // Parsing rounds long numbers, as format 1 did.
      const reply = fieldsOf(jsonOf(provider.writeResponse(documents, request, lookup).body));
      for (const article of recordsOf(reply.as_dicts)) if (article.pub_date === NO_DATE) article.pub_date = null;
      if (provider.name === 'wikipedia' && lookup.kind === 'search') {
        reply.query = { searchinfo: { totalhits: totalOf(documents, lookup) }, search: fieldsOf(reply.query).search };
      }
      return jsonResponse(reply);
    },
  };
}
