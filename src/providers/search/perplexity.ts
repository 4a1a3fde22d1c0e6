import { amountOf, recordsOf, textsOf } from '../fields.ts';
import { between, lastPeriod, monthFirst, searchOf } from '../search-request.ts';
import { REPLY_ID } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

const search: Endpoint = {
  path: /\/search$/,
  count: { option: 'max_results', most: 20 },
  read({ options }, now) {
    const domains = textsOf(options.search_domain_filter);
    return searchOf(
      {
        query: options.query,
        count: amountOf(options.max_results) ?? 10,
        includeDomains: domains.filter((domain) => !domain.startsWith('-')),
        excludeDomains: domains.filter((domain) => domain.startsWith('-')).map((domain) => domain.slice(1)),
        dates: [
          lastPeriod(options.search_recency_filter, 1, now),
          between(monthFirst(options.search_after_date_filter), monthFirst(options.search_before_date_filter), now),
        ],
      },
      now,
    );
  },
  results: (body) => body.results,
  document: ({ url, title, snippet, date }) => ({ url, title, text: snippet, published: date }),
  write: (documents) => ({
    id: REPLY_ID,
    results: documents.map(
      ({ url, title, text, published, recorded }) =>
        recorded ?? {
          title: title ?? '',
          url,
          snippet: text,
          date: published?.slice(0, 10) ?? null,
          last_updated: null,
        },
    ),
  }),
};

/** Perplexity's Search API. Its Sonar models are model calls that search inside the provider. */
export const perplexity: WireProvider = wireProvider({
  name: 'perplexity',
  hosts: ['api.perplexity.ai'],
  endpoints: { search },
  requestFor: ({ id, results }) =>
    id && recordsOf(results).some((result) => 'last_updated' in result)
      ? { url: 'https://api.perplexity.ai/search', json: { query: '' } }
      : undefined,
});
