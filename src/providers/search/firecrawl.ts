import { isRecord } from '../../domain/json.ts';
import { spellDay } from '../dates.ts';
import { amountOf, type Fields, fieldsOf, listOf, textOf } from '../fields.ts';
import { fetchOf, googleDates, searchOf } from '../search-request.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

/** Sources and formats are names, or objects with a `type`. */
function typesOf(list: unknown, fallback: string): string[] {
  const types = listOf(list).flatMap((each) => textOf(each) ?? textOf(fieldsOf(each).type) ?? []);
  return types.length > 0 ? types : [fallback];
}

const sourcesOf = (options: Fields): string[] =>
  typesOf(options.sources, 'web').filter((source) => source === 'web' || source === 'news');

function publishedIn(metadata: unknown): unknown {
  const tags = fieldsOf(metadata);
  return [tags.publishedTime ?? tags['article:published_time']].flat()[0];
}

function metadataOf({ url, title, published, recorded }: Served): unknown {
  const known = { title: title ?? undefined, publishedTime: published ?? undefined };
  return recorded?.metadata ?? { ...known, sourceURL: url, url, statusCode: 200 };
}

function resultOf(document: Served, rank: number, source: string, { scrapeOptions }: Fields): Fields {
  const { url, title, text, published, page, recorded } = document;
  const shown =
    source === 'news' ? { snippet: text, date: published ? spellDay(published) : undefined } : { description: text };
  const listed = {
    url,
    title: title ?? '',
    ...shown,
    ...(recorded?.date ? { date: recorded.date } : {}),
    position: rank + 1,
  };
  return scrapeOptions && page ? { ...recorded, ...listed, markdown: page, metadata: metadataOf(document) } : listed;
}

const search: Endpoint = {
  path: /\/v[12]\/search$/,
  when: ({ options }) => sourcesOf(options).length > 0,
  count: { option: 'limit', most: 100 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.query,
        count: (amountOf(options.limit) ?? 5) * sourcesOf(options).length,
        includeDomains: options.includeDomains,
        excludeDomains: options.excludeDomains,
        dates: [googleDates(options.tbs, now)],
      },
      now,
    ),
  results: ({ data }) => (isRecord(data) ? [...listOf(data.web), ...listOf(data.news)] : data),
  document: ({ url, title, description, snippet, date, markdown, metadata }) => ({
    url: url ?? fieldsOf(metadata).sourceURL,
    title,
    text: description ?? snippet ?? markdown,
    published: date ?? publishedIn(metadata),
    page: markdown,
  }),
  write(documents, { options, url }) {
    const sources = sourcesOf(options);
    const lists = sources.map((source, turn) => {
      const dealt = documents.filter((_, rank) => rank % sources.length === turn);
      return [source, dealt.map((document, rank) => resultOf(document, rank, source, options))] as const;
    });
    const data = /\/v1\/search\/?$/.test(url.pathname) ? lists.flatMap(([, list]) => list) : Object.fromEntries(lists);
    return { success: true, data, creditsUsed: 0 };
  },
};

const scrape: Endpoint = {
  path: /\/v[12]\/scrape$/,
  // The pool holds text. A screenshot, raw HTML or an extraction must match exactly.
  when: ({ options }) =>
    listOf(options.actions).length === 0 && typesOf(options.formats, 'markdown').every((type) => type === 'markdown'),
  read: ({ options }) => fetchOf(options.url),
  results: ({ data }) => (isRecord(data) ? [data] : undefined),
  document: ({ markdown, metadata }, { options }) => ({
    url: options.url,
    title: fieldsOf(metadata).title,
    text: markdown,
    published: publishedIn(metadata),
    page: markdown,
  }),
  write: ([document], { options }) => ({
    success: true,
    data: document
      ? { markdown: document.page ?? document.text, metadata: metadataOf(document) }
      : { markdown: '', metadata: { sourceURL: options.url } },
  }),
};

export const firecrawl: WireProvider = wireProvider({
  name: 'firecrawl',
  hosts: ['api.firecrawl.dev'],
  noise: ['origin', 'integration'],
  endpoints: { search, scrape },
  requestFor({ success, data }) {
    if (success !== true) return undefined;
    const { metadata, web, news } = fieldsOf(data);
    const url = textOf(fieldsOf(metadata).sourceURL);
    if (url) return { url: 'https://api.firecrawl.dev/v2/scrape', json: { url } };
    return web || news ? { url: 'https://api.firecrawl.dev/v2/search', json: { query: '' } } : undefined;
  },
});
