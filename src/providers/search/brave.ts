import { readPublished, spellDay } from '../dates.ts';
import { amountOf, type Fields, fieldsOf, textOf, textsOf } from '../fields.ts';
import { between, type DateRange, lastPeriod, pageOf, searchOf, urlWith } from '../search-request.ts';
import { hasMore, hostOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

/** "pw" for the past week, or "2024-01-01to2024-03-31". */
function freshness(value: unknown, now: Date): DateRange {
  const [start = '', end] = (textOf(value) ?? '').split('to');
  return /^p[dwmy]$/.test(start) ? lastPeriod(start[1], 1, now) : between(start, end, now);
}

function resultOf({ url, title, text, published, recorded }: Served, kind: Fields): Fields {
  const hostname = hostOf(url);
  return (
    recorded ?? {
      ...kind,
      title: title ?? '',
      url,
      description: text,
      ...(published && { age: spellDay(published), page_age: published.slice(0, 19) }),
      meta_url: { scheme: 'https', netloc: hostname.replace(/^www\./, ''), hostname, favicon: '', path: '' },
    }
  );
}

const common: Pick<Endpoint, 'read' | 'document'> = {
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.q,
        ...pageOf(options.offset, amountOf(options.count) ?? 20, 0),
        dates: [freshness(options.freshness, now)],
      },
      now,
    ),
  document: ({ url, title, description, page_age, age, article }, _asking, now) => ({
    url,
    title,
    text: description,
    published: readPublished(page_age, now) ?? readPublished(age, now) ?? fieldsOf(article).date,
  }),
};

const web: Endpoint = {
  ...common,
  path: /\/web\/search$/,
  when: ({ options }) => !options.result_filter || textsOf(options.result_filter).join().includes('web'),
  count: { option: 'count', most: 20 },
  // `web` is left out when nothing matches.
  results: (body) => fieldsOf(body.web).results ?? (body.type === 'search' && !body.web ? [] : undefined),
  write: (documents, { options }, lookup) => ({
    type: 'search',
    query: { original: options.q, more_results_available: hasMore(documents, lookup) },
    mixed: {
      type: 'mixed',
      main: documents.map((_, index) => ({ type: 'web', index, all: false })),
      top: [],
      side: [],
    },
    web: {
      type: 'search',
      results: documents.map((document) => resultOf(document, { type: 'search_result', subtype: 'generic' })),
      family_friendly: true,
    },
  }),
};

const news: Endpoint = {
  ...common,
  path: /\/news\/search$/,
  count: { option: 'count', most: 50 },
  results: (body) => body.results,
  write: (documents, { options }) => ({
    type: 'news',
    query: { original: options.q },
    results: documents.map((document) => resultOf(document, { type: 'news_result' })),
  }),
};

export const brave: WireProvider = wireProvider({
  name: 'brave',
  hosts: ['api.search.brave.com'],
  credentials: ['x-subscription-token'],
  endpoints: { web, news },
  requestFor({ type, query }) {
    const q = textOf(fieldsOf(query).original);
    if (q === undefined || (type !== 'search' && type !== 'news')) return undefined;
    return urlWith(`https://api.search.brave.com/res/v1/${type === 'news' ? 'news' : 'web'}/search`, { q });
  },
});
