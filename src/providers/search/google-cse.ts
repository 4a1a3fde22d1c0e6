import { readLeadingDate, readPublished } from '../dates.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf } from '../fields.ts';
import { between, type DateRange, lastPeriod, searchOf, urlWith } from '../search-request.ts';
import { hasMore, hostOf, offsetOf, totalOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

/** `dateRestrict=w2`, and `sort=date:r:20240101:20240331`. */
function datesIn({ dateRestrict, sort }: Fields, now: Date): DateRange[] {
  const [, period, amount] = /^([dwmy])\[?(\d*)/.exec(textOf(dateRestrict) ?? '') ?? [];
  const [, start, end] = /date:r:(\d*):(\d*)/.exec(textOf(sort) ?? '') ?? [];
  return [lastPeriod(period, amount || 1, now), between(start, end, now)];
}

const asHtml = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function itemOf({ url, title, text, published }: Served): Fields {
  return {
    kind: 'customsearch#result',
    title: title ?? '',
    htmlTitle: asHtml(title ?? ''),
    link: url,
    displayLink: hostOf(url),
    snippet: text,
    htmlSnippet: asHtml(text),
    formattedUrl: url,
    htmlFormattedUrl: asHtml(url),
    ...(published && { pagemap: { metatags: [{ 'article:published_time': published }] } }),
  };
}

const search: Endpoint = {
  path: /\/customsearch\/v1(\/siterestrict)?$/,
  when: ({ options }) => options.searchType !== 'image',
  count: { option: 'num', most: 10 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.q,
        count: amountOf(options.num) ?? 10,
        offset: (amountOf(options.start) ?? 1) - 1,
        [options.siteSearchFilter === 'e' ? 'excludeDomains' : 'includeDomains']: options.siteSearch,
        dates: datesIn(options, now),
      },
      now,
    ),
  // `items` is left out when nothing matches, and `fields` can leave out all the rest.
  results: (body, { options }) =>
    body.items ?? (body.kind || body.searchInformation || options.fields ? [] : undefined),
  document({ link, title, snippet, pagemap }, _asking, now) {
    const [tags] = recordsOf(fieldsOf(pagemap).metatags);
    const published =
      readPublished(tags?.['article:published_time'], now) ?? readLeadingDate(textOf(snippet) ?? '', now);
    return { url: link, title, text: snippet, published };
  },
  write(documents, { options }, lookup) {
    const totalResults = String(totalOf(documents, lookup));
    const page = { totalResults, searchTerms: options.q, count: documents.length, startIndex: offsetOf(lookup) + 1 };
    const next = { ...page, startIndex: page.startIndex + page.count };
    return {
      kind: 'customsearch#search',
      queries: { request: [page], nextPage: hasMore(documents, lookup) ? [next] : undefined },
      searchInformation: {
        searchTime: 0,
        formattedSearchTime: '0.00',
        totalResults,
        formattedTotalResults: totalResults,
      },
      items: documents.length > 0 ? documents.map((document) => document.recorded ?? itemOf(document)) : undefined,
    };
  },
};

export const googleCse: WireProvider = wireProvider({
  name: 'google-cse',
  hosts: ['www.googleapis.com', 'customsearch.googleapis.com'],
  credentials: ['key'],
  noise: ['alt', 'prettyPrint', 'quotaUser'],
  endpoints: { search },
  requestFor({ kind, queries }) {
    if (kind !== 'customsearch#search') return undefined;
    const [{ searchTerms = '', cx } = {}] = recordsOf(fieldsOf(queries).request);
    return urlWith('https://www.googleapis.com/customsearch/v1', { q: searchTerms, cx });
  },
});
