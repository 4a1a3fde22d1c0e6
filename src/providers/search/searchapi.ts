import { complaintIn } from '../complaint.ts';
import { amountOf, fieldsOf, spellingOf } from '../fields.ts';
import { between, type DateRange, lastPeriod, monthFirst, pageOf, searchOf, urlWith } from '../search-request.ts';
import { googleResults, REPLY_ID, totalOf } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

/** Engines whose results are pages. The rest (flights, jobs, maps) are evidence that must match exactly. */
const ENGINES = /^(google(_light|_news(_light)?|_scholar)?|bing(_news)?|duckduckgo(_light)?|baidu)$/;

/** "last_week", or "last_30_minutes". */
function periodOf(period: unknown, now: Date): DateRange {
  const [, amount = 1, unit] = /^last_(?:(\d+)_)?([a-z]+)/.exec(spellingOf(period)) ?? [];
  return lastPeriod(unit?.replace(/^minute/, 'n'), amount, now);
}

const search: Endpoint = {
  path: /\/v1\/search$/,
  when: ({ options }) => ENGINES.test(spellingOf(options.engine)),
  count: { option: 'num', most: 100 },
  read({ options: { q, page, num, time_period, time_period_min, time_period_max } }, now) {
    const dates = [periodOf(time_period, now), between(monthFirst(time_period_min), monthFirst(time_period_max), now)];
    return searchOf({ query: q, ...pageOf(page, amountOf(num) ?? 10), dates }, now);
  },
  results: (body) => body.organic_results ?? (fieldsOf(body.search_metadata).status === 'Success' ? [] : undefined),
  // An empty result is worded as an error too.
  complaint: (body) => (/didn't return any results/.test(spellingOf(body.error)) ? undefined : complaintIn(body)),
  document: ({ link, title, snippet, date, iso_date }) => ({
    url: link,
    title,
    text: snippet,
    published: iso_date ?? date,
  }),
  write: (documents, { options: { engine, q, gl, hl } }, lookup) => ({
    search_metadata: { id: REPLY_ID, status: 'Success', total_time_taken: 0 },
    search_parameters: { engine, q, gl, hl },
    search_information: { query_displayed: q, total_results: totalOf(documents, lookup) },
    organic_results: googleResults(documents),
  }),
};

export const searchapi: WireProvider = wireProvider({
  name: 'searchapi',
  hosts: ['www.searchapi.io'],
  endpoints: { search },
  requestFor({ search_metadata, search_parameters }) {
    const { engine, q = '' } = fieldsOf(search_parameters);
    const isOurs = fieldsOf(search_metadata).request_url;
    return isOurs ? urlWith('https://www.searchapi.io/api/v1/search', { engine, q }) : undefined;
  },
});
