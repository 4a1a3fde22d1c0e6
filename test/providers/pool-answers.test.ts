import { afterEach, describe, expect, test, vi } from 'vitest';
import { jsonResponse, parseRequest } from '../../src/domain/http.ts';
import { loopback, tavilyReply } from '../support/loopback.ts';
import { article, DOCUMENTS, SEARCHES } from './searches.ts';
import { servedTo, trials } from './trials.ts';
import { get, NOW, providerNamed, textResponse, written } from './wire.ts';

const DAY = 86_400_000;
const daysAgo = (days) => new Date(Date.now() - days * DAY);
const aged = (...ages) =>
  ages.map((age) => ({
    url: `https://news.example/${age}`,
    title: `${age}`,
    text: 'Rates.',
    published: daysAgo(age).toISOString(),
  }));
const sent = (origin, body) => fetch(`${origin}/search`, { method: 'POST', body: JSON.stringify(body) });
const titles = async (response) =>
  (await (await response).json()).results.map(({ title }) => Number(title)).sort((a, b) => a - b);

afterEach(() => vi.useRealTimers());

async function onTavily(documents, ask, settings = {}) {
  const server = await loopback(() => tavilyReply('rates', documents));
  const evidence = { sources: [{ provider: 'tavily', origin: server.origin }] };
  return trials((params) => ask(params, server.origin), { evidence, ...settings });
}

test("AskNews's strategies cover a day and 60 days, and an undated article has a date that its SDK accepts", async () => {
  const documents = [...aged(0.5, 30, 90), { url: 'https://news.example/', title: '-1', text: 'Rates.' }];
  const made = await onTavily(documents, async ({ strategy }, origin) => {
    if (!strategy) return sent(origin, { query: 'rates' });
    const options = new URLSearchParams({ query: 'rates', strategy, hours_back: 2400 });
    return (await (await fetch(`https://api.asknews.app/v1/news/search?${options}`)).json()).as_dicts;
  });
  await made.record({ base: {} });
  await made.replay({
    latest: { strategy: 'latest news' },
    known: { strategy: 'news knowledge' },
    own: { strategy: 'default' },
  });
  const found = (name) => made.seen[name].map(({ title }) => Number(title));
  expect(['latest', 'known', 'own'].map(found)).toEqual([
    [0.5, -1],
    [0.5, 30, -1],
    [0.5, 30, 90, -1],
  ]);
  expect(made.seen.latest[1].pub_date).toBe('1970-01-01T00:00:00Z');
});

describe('dates that a client takes from its clock', () => {
  const day = (days) => daysAgo(days).toISOString().slice(0, 10);
  const WINDOWS = {
    'since a day': () => ({ start_date: day(7) }),
    'between two days': () => ({ start_date: day(7), end_date: day(0) }),
    'since an instant': () => ({ start_date: daysAgo(7).toISOString() }),
    'between two instants': () => ({ start_date: daysAgo(7).toISOString(), end_date: daysAgo(0).toISOString() }),
    'a named period': () => ({ time_range: 'week' }),
    fixed: () => ({ start_date: '2026-03-24', end_date: '2026-03-30' }),
    none: () => ({}),
  };

  /** What a reworded search finds, so many days after the recording. */
  async function found(recorded, asked, delays) {
    vi.useFakeTimers({ toFake: ['Date'], now: NOW });
    const made = await onTavily(aged(0.1, 3, 6.9, 20), ({ query, window }, origin) =>
      titles(sent(origin, { query, ...WINDOWS[window]() })),
    );
    await made.record({ base: { query: 'rates', window: recorded } });
    const results = [];
    for (const delay of delays) {
      vi.setSystemTime(NOW.getTime() + delay * DAY);
      await made.replay({ later: { query: 'bank', window: asked } });
      results.push(made.seen.later);
    }
    return results;
  }
  const DELAYS = [0, 1.01, 5, 400.3];

  test.each(Object.keys(WINDOWS).slice(0, 5))('%s: the same documents on any later day', async (window) => {
    expect(await found(window, window, DELAYS)).toEqual(DELAYS.map(() => [0.1, 3, 6.9]));
  });

  test.each(Object.keys(WINDOWS).slice(1, 5))('%s: also where no recorded search had dates', async (window) => {
    expect(await found('none', window, DELAYS)).toEqual(DELAYS.map(() => [0.1, 3, 6.9]));
  });

  test('a start alone that no recorded search had is moved once it has passed the capture', async () => {
    expect(await found('none', 'since a day', [5, 30])).toEqual([[0.1], [0.1, 3, 6.9]]);
  });

  test.each(['fixed', 'none'])('fixed dates stay where they are, after a search with %s', async (recorded) => {
    expect(await found(recorded, 'fixed', DELAYS)).toEqual(DELAYS.map(() => [3, 6.9]));
  });
});

describe('long numbers', () => {
  const NUMBERS = '"id":9007199254740993,"views":[-123456789012345678901234567890,0.12345678901234567890123,1e400]';

  const writer = (name, request) => (documents) =>
    providerNamed(name)
      .writeResponse(documents, request, providerNamed(name).readRequest(request, NOW))
      .body.toString();
  // Firecrawl's answer has a result's other fields only when it scrapes.
  const withJsonResults = SEARCHES.filter(
    ([name, request]) => name !== 'firecrawl' && writer(name, request)(DOCUMENTS).includes('"title":"Bank"'),
  );

  test.each(withJsonResults.map(([name, request]) => [name, request.url.pathname, request]))(
    '%s %s keeps every digit of a recorded result',
    (name, _, request) => {
      const provider = providerNamed(name);
      const write = writer(name, request);
      const nested = name === 'semantic-scholar' && request.url.search.includes('authors');
      const reply = nested
        ? write([DOCUMENTS[1]]).replace('"authors":[]', `"authors":[{${NUMBERS}}]`)
        : write([DOCUMENTS[1]]).replace('"title":"Bank"', `"title":"Bank","extra":{${NUMBERS}}`);
      expect(write(provider.readResponse(textResponse(reply), request, NOW).documents)).toContain(NUMBERS);
    },
  );

  test('from the pool, in a score, and in a widened request', async () => {
    const body = `{"results":[{"url":"u","content":"Rates.","score":0.98765432109876543210,${NUMBERS}}]}`;
    const server = await loopback((_, response) => response.end(body));
    const made = trials(async ({ query }) => (await sent(server.origin, { query })).text(), {
      evidence: { sources: [{ provider: 'tavily', origin: server.origin }] },
    });
    await made.record({ base: { query: 'rates' } });
    expect(servedTo(await made.replay({ other: { query: 'bank' } }), 'other').pool).toBe(1);
    expect(made.seen.other).toContain(`"score":0.98765432109876543210,${NUMBERS}`);
    const request = parseRequest({
      ...jsonResponse({}),
      method: 'POST',
      url: 'https://api.tavily.com/search',
      body: Buffer.from(`{${NUMBERS}}`),
    });
    expect(providerNamed('tavily').widen(request, 8).body.toString()).toContain(NUMBERS);
  });
});

describe('an API of one collection', () => {
  const paper = { url: 'http://arxiv.org/abs/2601.00001v2', title: 'On rates', text: 'A paper on rates.' };
  const pages = [{ url: 'https://news.example/a', title: 'News', text: 'Rates rates.' }, paper];
  const wiki = ['Interest rate', 'Rates'].map((title) => ({
    url: article(title.replace(' ', '_')),
    title,
    text: title === 'Rates' ? 'A list.' : 'Rates rates rates.',
  }));
  const asking = ({ url }, origin) =>
    url ? fetch(url).then((reply) => reply.text()) : sent(origin, { query: 'rates' });
  const answers = async (documents, urls) => {
    const made = await onTavily(documents, asking);
    await made.record({ base: {} });
    await made.replay(Object.fromEntries(urls.map((url, at) => [`c${at}`, { url }])));
    return urls.map((_, at) => made.seen[`c${at}`]);
  };
  const ARXIV = 'https://export.arxiv.org/api/query?search_query=rates';
  const WIKI = 'https://en.wikipedia.org/w/api.php?action=query&format=json&list=search&srsearch=Rates&srlimit=1';

  test('answers from its own documents, counts them truly, and puts an exact title first', async () => {
    const [feed, found] = await answers([...pages, ...wiki], [ARXIV, WIKI]);
    expect(feed.match(/(?<=<id>)[^<]+|(?<=totalResults>)\d+/g)).toEqual(['1', paper.url]);
    expect(JSON.parse(found).query).toMatchObject({ searchinfo: { totalhits: 2 }, search: [{ title: 'Rates' }] });
  });

  test('serves any document where the pool holds none of its own, and gives its text to the fetch that follows', async () => {
    const esearch = get('https://eutils.ncbi.nlm.nih.gov/entrez/eutils/esearch.fcgi', {
      term: 'rates',
      retmode: 'json',
      usehistory: 'y',
    });
    const { idlist, webenv } = written('pubmed', esearch, pages).esearchresult;
    const efetch = (options) => esearch.url.href.replace(/esearch.*/, `efetch.fcgi?db=pubmed&${options}`);
    const [listed, byId, byHistory, unknown] = await answers(pages, [
      esearch.url.href,
      efetch(`id=${idlist[1]}`),
      efetch(`WebEnv=${webenv}&query_key=1`),
      efetch('id=7'),
    ]);
    expect(JSON.parse(listed).esearchresult.idlist.toSorted()).toEqual(idlist.toSorted());
    const abstracts = (xml) => xml.match(/(?<=<AbstractText>)[^<]+/g);
    expect([byId, byHistory].map(abstracts)).toEqual([[paper.text], pages.map(({ text }) => text)]);
    expect(unknown).toContain('was never fetched');
  });

  test("Wikipedia's answer has `searchinfo` only where a total was asked for", () => {
    const search = (options) =>
      written(
        'wikipedia',
        get(WIKI.split('?')[0], { format: 'json', list: 'search', srsearch: 'x', ...options }),
        DOCUMENTS,
      ).query;
    expect(search({ srinfo: 'suggestion' })).not.toHaveProperty('searchinfo');
    expect(search({}).searchinfo).toEqual({ totalhits: 2 });
  });
});

test("SerpAPI's Google News reads `when:`", () => {
  const request = get('https://serpapi.com/search', { engine: 'google_news', q: 'rates when:12h' });
  expect(providerNamed('serpapi').readRequest(request, NOW).after).toBe('2026-03-31T00:00:00.000Z');
});
