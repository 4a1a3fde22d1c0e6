import { amountOf } from '../fields.ts';
import { between, pageOf, searchOf } from '../search-request.ts';
import { hostOf, totalOf } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

function endpoint(path: RegExp, pageSize: number): Endpoint {
  return {
    path,
    count: { option: 'pageSize', most: 100 },
    read: ({ options }, now) =>
      searchOf(
        {
          query: options.q ?? options.qInTitle ?? '',
          ...pageOf(options.page, amountOf(options.pageSize) ?? pageSize),
          includeDomains: options.domains,
          excludeDomains: options.excludeDomains,
          dates: [between(options.from, options.to, now)],
        },
        now,
      ),
    results: (body) => body.articles,
    // `content` is cut at 200 characters, so it is never the page.
    document: ({ url, title, description, content, publishedAt }) => ({
      url,
      title,
      text: description || content,
      published: publishedAt,
    }),
    write: (documents, _asking, lookup) => ({
      status: 'ok',
      totalResults: totalOf(documents, lookup),
      articles: documents.map(
        ({ url, title, text, published, recorded }) =>
          recorded ?? {
            source: { id: null, name: hostOf(url) },
            author: null,
            title,
            description: text,
            url,
            urlToImage: null,
            publishedAt: published?.replace('.000', '') ?? null,
            content: text,
          },
      ),
    }),
  };
}

export const newsapi: WireProvider = wireProvider({
  name: 'newsapi',
  hosts: ['newsapi.org'],
  endpoints: { everything: endpoint(/\/everything$/, 100), headlines: endpoint(/\/top-headlines$/, 20) },
  requestFor: (body) =>
    'articles' in body && 'totalResults' in body ? { url: 'https://newsapi.org/v2/everything' } : undefined,
});
