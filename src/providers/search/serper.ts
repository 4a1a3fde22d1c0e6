import { amountOf, fieldsOf } from '../fields.ts';
import { googleDates, pageOf, searchOf } from '../search-request.ts';
import { googleResults } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

function endpoint(type: string, list: string): Endpoint {
  return {
    path: new RegExp(`/${type}$`),
    when: ({ options }) => (options.type ?? type) === type || options.type === 'search',
    count: { option: 'num', most: 100 },
    read: ({ options }, now) =>
      searchOf(
        {
          query: options.q,
          ...pageOf(options.page, amountOf(options.num) ?? 10),
          dates: [googleDates(options.tbs, now)],
        },
        now,
      ),
    results: (body) => body[list] ?? (body.searchParameters ? [] : undefined),
    document: ({ link, title, snippet, date }) => ({ url: link, title, text: snippet, published: date }),
    write: (documents, { options: { q, gl, hl, num, page, tbs } }) => ({
      searchParameters: { q, gl, hl, num, page, tbs, type, engine: 'google' },
      [list]: googleResults(documents),
      credits: 0,
    }),
  };
}

export const serper: WireProvider = wireProvider({
  name: 'serper',
  hosts: ['google.serper.dev'],
  endpoints: { search: endpoint('search', 'organic'), news: endpoint('news', 'news') },
  requestFor({ searchParameters, news }) {
    const { q } = fieldsOf(searchParameters);
    return q === undefined ? undefined : { url: `https://google.serper.dev/${news ? 'news' : 'search'}`, json: { q } };
  },
});
