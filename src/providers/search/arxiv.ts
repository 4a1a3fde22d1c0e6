import type { Lookup } from '../../domain/provider.ts';
import { amountOf, type Fields, spellingOf, textOf } from '../fields.ts';
import { all, element, escaped, parseXml, sourceOf, textIn } from '../markup.ts';
import { between, type DateRange, fetchOf, searchOf } from '../search-request.ts';
import { NO_DATE, offsetOf, totalOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

const NAMESPACES =
  'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"';
const PAPER = /^https?:\/\/(?:\w+\.)?arxiv\.org\/abs\/(.+)/;

const addressOf = (id: string): string => `http://arxiv.org/abs/${id.trim()}`;

/** An error is a feed whose one entry holds the complaint. */
function parse(text: string): Fields | undefined {
  const feed = parseXml(text, 'feed');
  const entries = all(feed, 'entry').map((entry) => {
    const [url, summary, updated] = ['id', 'summary', 'updated'].map((name) => textIn(entry, name));
    const [title, published] = [textIn(entry, 'title')?.replace(/\s+/g, ' '), textIn(entry, 'published')];
    const revised = updated === published ? undefined : updated;
    return { url, title, text: summary, page: summary, published, revised, xml: sourceOf(entry, text) };
  });
  const error = entries.find(({ url }) => url?.includes('/api/errors'));
  return error ? { error: error.text } : feed && { entries };
}

function entryOf({ url, title, text, published, related }: Served): string {
  const date = published?.replace('.000', '') ?? NO_DATE;
  const link = `<link href="${escaped(url)}" rel="alternate" type="text/html"/>`;
  const fields = Object.entries({ id: url, title, updated: date, published: date, summary: text });
  return (
    textOf(related?.xml) ?? `<entry>${fields.map(([name, value]) => element(name, value)).join('')}${link}</entry>`
  );
}

function inOrder(documents: Served[], { sortBy, sortOrder }: Fields): Served[] {
  if (sortBy !== 'submittedDate' && sortBy !== 'lastUpdatedDate') return documents;
  const timeOf = ({ published, revised }: Served): number =>
    Date.parse((sortBy === 'lastUpdatedDate' && revised) || published || NO_DATE);
  return documents.toSorted((a, b) => (timeOf(b) - timeOf(a)) * (sortOrder === 'ascending' ? -1 : 1));
}

/** The total promises no page that may be empty: the `arxiv` package takes one for a failure. */
function feedOf(documents: Served[], options: Fields, lookup: Lookup): string {
  const start = offsetOf(lookup);
  const total = 'total' in lookup ? totalOf(documents, lookup) : start + documents.length;
  const counts = { totalResults: total, startIndex: start, itemsPerPage: documents.length };
  const head = Object.entries(counts).map(([name, count]) => element(`opensearch:${name}`, count));
  const lines = [element('title', 'arXiv Query'), ...head, ...inOrder(documents, options).map(entryOf)];
  return `<?xml version="1.0" encoding="UTF-8"?>\n<feed ${NAMESPACES}>\n${lines.join('\n')}\n</feed>\n`;
}

/** `submittedDate:[202401010000 TO 202403312359]`, with or without the time. */
function datesIn(query: unknown, now: Date): DateRange {
  const [, start, end] = /(?:submitted|lastUpdated)Date:\[(\d+)\*?[ +]TO[ +](\d+)/.exec(spellingOf(query)) ?? [];
  return between(start?.padEnd(14, '0'), end && end + '235959'.slice(end.length - 8), now);
}

const common: Omit<Endpoint, 'read'> = {
  path: /\/api\/query$/,
  text: { type: 'application/atom+xml', parse },
  results: (body) => body.entries,
  write: (documents, { options }, lookup) => feedOf(documents, options, lookup),
};

const search: Endpoint = {
  ...common,
  when: ({ options }) => Boolean(options.search_query) && !options.id_list,
  count: { option: 'max_results', most: 500 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.search_query,
        count: amountOf(options.max_results) ?? 10,
        offset: amountOf(options.start),
        dates: [datesIn(options.search_query, now)],
      },
      now,
    ),
};

const papers: Endpoint = {
  ...common,
  when: ({ options }) => Boolean(options.id_list) && !options.search_query && !amountOf(options.start),
  read: ({ options }) => fetchOf(spellingOf(options.id_list).split(',').map(addressOf)),
};

export const arxiv: WireProvider = wireProvider({
  name: 'arxiv',
  hosts: ['export.arxiv.org', 'arxiv.org'],
  collection: {
    holds: ({ url }) => PAPER.test(url),
    addressesOf({ url }) {
      const id = PAPER.exec(url)?.[1] ?? url;
      return [id, id.replace(/v\d+$/, '')].map(addressOf);
    },
  },
  endpoints: { search, papers },
});
