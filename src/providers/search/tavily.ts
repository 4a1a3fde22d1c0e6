import { amountOf, recordsOf } from '../fields.ts';
import { between, fetchOf, lastPeriod, searchOf } from '../search-request.ts';
import { REPLY_ID, scoresOf } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

const search: Endpoint = {
  path: /\/search$/,
  count: { option: 'max_results', most: 20 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.query,
        count: amountOf(options.max_results) ?? 5,
        includeDomains: options.include_domains_mode === 'prefer' ? [] : options.include_domains,
        excludeDomains: options.exclude_domains,
        dates: [
          between(options.start_date, options.end_date, now),
          lastPeriod(options.time_range, 1, now),
          lastPeriod('hour', options.max_hours, now),
          // Older clients send `days` with every search, and Tavily applies it to news alone.
          lastPeriod('day', options.topic === 'news' ? options.days : undefined, now),
        ],
      },
      now,
    ),
  results: (body) => body.results,
  document: ({ url, title, content, published_date, raw_content }) => ({
    url,
    title,
    text: content,
    published: published_date,
    page: raw_content,
  }),
  write(documents, { options }) {
    const scores = scoresOf(documents);
    return {
      query: options.query,
      follow_up_questions: null,
      answer: null,
      images: [],
      results: documents.map(({ url, title, text, published, page, recorded }, rank) => ({
        ...(recorded ?? {
          url,
          title,
          content: text,
          published_date: published ? new Date(published).toUTCString() : undefined,
        }),
        score: scores[rank],
        raw_content: options.include_raw_content ? (page ?? null) : null,
      })),
      response_time: 0,
      request_id: REPLY_ID,
    };
  },
};

const extract: Endpoint = {
  path: /\/extract$/,
  read: ({ options }) => fetchOf(options.urls),
  results: (body) => body.results,
  document: ({ url, title, raw_content }) => ({ url, title, text: raw_content, page: raw_content }),
  write: (documents) => ({
    results: documents.map(({ url, title, text, page }) => ({ url, title, raw_content: page ?? text, images: [] })),
    failed_results: [],
    response_time: 0,
    request_id: REPLY_ID,
  }),
};

export const tavily: WireProvider = wireProvider({
  name: 'tavily',
  hosts: ['api.tavily.com'],
  endpoints: { search, extract },
  requestFor(body) {
    if (!('response_time' in body && 'results' in body)) return undefined;
    const urls = [...recordsOf(body.results), ...recordsOf(body.failed_results)].map(({ url }) => url);
    return 'failed_results' in body
      ? { url: 'https://api.tavily.com/extract', json: { urls } }
      : { url: 'https://api.tavily.com/search', json: { query: body.query ?? '' } };
  },
});
