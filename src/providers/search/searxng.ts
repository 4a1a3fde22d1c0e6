import { complaintIn, quote } from '../complaint.ts';
import { readLeadingDate } from '../dates.ts';
import { listOf, textOf, textsOf } from '../fields.ts';
import { lastPeriod, pageOf, searchOf, urlWith } from '../search-request.ts';
import { scoresOf } from '../synthesis.ts';
import { type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

/** A request cannot set the size of a page, which depends on the instance's engines. */
const PAGE_SIZE = 20;

const search: Endpoint = {
  path: /^$|\/search$/,
  when: ({ options }) => options.format === 'json',
  read: ({ options }, now) =>
    searchOf(
      { query: options.q, ...pageOf(options.pageno, PAGE_SIZE), dates: [lastPeriod(options.time_range, 1, now)] },
      now,
    ),
  results: (body) => body.results,
  complaint(body) {
    const silent = listOf(body.unresponsive_engines).map((engine) => textsOf(engine).join(': '));
    return silent.length > 0
      ? quote(`no results, and engines did not answer (${silent.join('; ')})`)
      : complaintIn(body);
  },
  document: ({ url, title, content, publishedDate }, _asking, now) => ({
    url,
    title,
    text: content,
    published: publishedDate || readLeadingDate(textOf(content) ?? '', now),
  }),
  write(documents, { options }) {
    const scores = scoresOf(documents);
    const origin = { engine: 'samefacts', engines: ['samefacts'], category: 'general', template: 'default.html' };
    return {
      query: options.q,
      number_of_results: documents.length,
      results: documents.map(({ url, title, text, published, recorded }, rank) => ({
        ...(recorded ?? {
          url,
          title: title ?? '',
          content: text,
          publishedDate: published?.slice(0, 19) ?? null,
          ...origin,
        }),
        positions: [rank + 1],
        score: scores[rank],
      })),
      answers: [],
      corrections: [],
      infoboxes: [],
      suggestions: [],
      unresponsive_engines: [],
    };
  },
};

export const searxng: WireProvider = wireProvider({
  name: 'searxng',
  hosts: [],
  endpoints: { search },
  requestFor: (body) =>
    'unresponsive_engines' in body
      ? urlWith('https://searxng.invalid/search', { q: body.query ?? '', format: 'json' })
      : undefined,
});
