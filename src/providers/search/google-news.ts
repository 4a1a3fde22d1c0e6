import { type Fields, textOf } from '../fields.ts';
import { all, element, escaped, parseHtml, parseXml, sourceOf, textIn } from '../markup.ts';
import { searchOf, whenOperator } from '../search-request.ts';
import { hostOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

/** A request cannot set the size of the feed. */
const FEED_SIZE = 100;

/** An item's description is HTML, and holds no more than the headline and its publisher. */
function parse(xml: string): Fields | undefined {
  const feed = parseXml(xml, 'rss');
  const items = all(feed, 'item').map((item) => ({
    url: textIn(item, 'link'),
    title: textIn(item, 'title'),
    text: textIn(parseHtml(textIn(item, 'description') ?? '')),
    published: textIn(item, 'pubDate'),
    xml: sourceOf(item, xml),
  }));
  return feed && { items };
}

function itemOf({ url, title, text, published, recorded }: Served): string {
  const fields = [
    element('title', title),
    element('link', url),
    `<guid isPermaLink="false">${escaped(url)}</guid>`,
    published ? element('pubDate', new Date(published).toUTCString()) : '',
    element('description', escaped(text)),
    `<source url="https://${hostOf(url)}">${hostOf(url)}</source>`,
  ];
  return textOf(recorded?.xml) ?? `<item>${fields.join('')}</item>`;
}

const search: Endpoint = {
  path: /\/rss\/search$/,
  read: ({ options: { q } }, now) => searchOf({ query: q, count: FEED_SIZE, dates: [whenOperator(q, now)] }, now),
  text: { type: 'application/xml', parse },
  results: (body) => body.items,
  write(documents, { options, url }) {
    const head =
      element('title', `"${options.q}" - Google News`) + element('link', url) + element('description', 'Google News');
    const channel = `<channel>${head}${documents.map(itemOf).join('')}</channel>`;
    return `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">${channel}</rss>`;
  },
};

export const googleNews: WireProvider = wireProvider({
  name: 'google-news',
  hosts: ['news.google.com'],
  endpoints: { search },
});
