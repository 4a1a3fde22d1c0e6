import { complaintIn } from '../complaint.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, spellingOf, textOf } from '../fields.ts';
import { googleDates, searchOf, urlWith, whenOperator } from '../search-request.ts';
import { googleResults, REPLY_ID, totalOf } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

/** Engines whose results are pages. The rest (flights, finance, maps) are evidence that must match exactly. */
function listFor({ engine = 'google', tbm, output = 'json', async }: Fields): string | undefined {
  if (output !== 'json' || async === 'true') return undefined;
  if (tbm === 'nws' || /^(google_news(_light)?|duckduckgo_news)$/.test(spellingOf(engine))) return 'news_results';
  const isWeb = /^(google(_light|_scholar)?|bing(_news)?|duckduckgo(_light)?|baidu)$/.test(spellingOf(engine));
  return isWeb && !tbm ? 'organic_results' : undefined;
}

/** Google News groups the stories on one event. */
const storiesIn = (result: Fields): Fields[] =>
  result.link ? [result] : recordsOf([result.highlight, ...recordsOf(result.stories)]);

function endpoint(list: string): Endpoint {
  return {
    path: /\/search(\.json)?$/,
    when: ({ options }) => listFor(options) === list,
    count: { option: 'num', most: 100 },
    read: ({ options }, now) =>
      searchOf(
        {
          query: options.q,
          count: amountOf(options.num ?? options.count) ?? 10,
          offset: amountOf(options.start) ?? (amountOf(options.first) ?? 1) - 1,
          includeDomains: options.as_dt === 'e' ? [] : options.as_sitesearch,
          excludeDomains: options.as_dt === 'e' ? options.as_sitesearch : [],
          dates: [
            googleDates(options.as_qdr ? `qdr:${options.as_qdr}` : options.tbs, now),
            whenOperator(options.q, now),
          ],
        },
        now,
      ),
    results(body) {
      const results = body[list];
      if (Array.isArray(results)) return list === 'news_results' ? recordsOf(results).flatMap(storiesIn) : results;
      return fieldsOf(body.search_metadata).status === 'Success' ? [] : undefined;
    },
    // An empty result is worded as an error too.
    complaint: (body) => (/hasn't returned any results/.test(textOf(body.error) ?? '') ? undefined : complaintIn(body)),
    document: ({ link, title, snippet, date, iso_date, published_at }) => ({
      url: link,
      title,
      text: snippet,
      published: iso_date ?? published_at ?? date,
    }),
    write: (documents, { options: { q, engine = 'google', gl, hl, tbm, tbs } }, lookup) => ({
      search_metadata: { id: REPLY_ID, status: 'Success', total_time_taken: 0 },
      search_parameters: { engine, q, gl, hl, tbm, tbs },
      search_information: { query_displayed: q, total_results: totalOf(documents, lookup) },
      [list]: googleResults(documents),
    }),
  };
}

export const serpapi: WireProvider = wireProvider({
  name: 'serpapi',
  hosts: ['serpapi.com'],
  credentials: ['serp_api_key'],
  noise: ['source'],
  endpoints: { web: endpoint('organic_results'), news: endpoint('news_results') },
  requestFor({ search_metadata, search_parameters }) {
    const { engine, q, tbm } = fieldsOf(search_parameters);
    // SearchApi's replies have the same shape, and name their request under `request_url`.
    return search_metadata && !fieldsOf(search_metadata).request_url
      ? urlWith('https://serpapi.com/search', { engine, q: q ?? '', tbm })
      : undefined;
  },
});
