import { describe, expect, test } from 'vitest';
import { jsonResponse, parseRequest } from '../../src/domain/http.ts';
import { article, DOCUMENTS } from './searches.ts';
import { get, NOW, post, providerNamed, withoutSource, written } from './wire.ts';

const PAGE = {
  url: article('Bank'),
  title: 'Bank',
  text: 'A snippet.',
  published: null,
  page: 'One. Two.\n\n\n== More ==\nThree.',
};
const WIKI = { action: 'query', format: 'json', prop: 'extracts', explaintext: '1', titles: 'Bank' };

test.each([
  ['tavily', post('https://api.tavily.com/extract', { urls: PAGE.url })],
  ['exa', post('https://api.exa.ai/contents', { urls: [PAGE.url] })],
  ['firecrawl', post('https://api.firecrawl.dev/v2/scrape', { url: PAGE.url, formats: ['markdown'] })],
  ['wikipedia', get('https://en.wikipedia.org/w/api.php', WIKI)],
  ['wikipedia', get('https://en.wikipedia.org/w/api.php', { ...WIKI, formatversion: 2 })],
])('%s fetches the page, not the snippet', (name, request) => {
  const provider = providerNamed(name);
  expect(provider.readRequest(request, NOW)).toEqual({ kind: 'fetch', urls: [PAGE.url] });
  const { documents } = provider.readResponse(jsonResponse(written(name, request, [PAGE])), request, NOW);
  expect(withoutSource(documents)).toEqual([{ ...PAGE, text: PAGE.page }]);
});

describe('what one API does its own way', () => {
  const read = (name, request, body) => providerNamed(name).readResponse(jsonResponse(body), request, NOW);
  const tavily = (options) => post('https://api.tavily.com/search', { query: 'q', ...options });
  const exa = (contents) => post('https://api.exa.ai/search', { query: 'q', contents });

  test('operators in the query become filters, and the query stays as it was', () => {
    const query =
      'rates (site:www.A.example OR site:gov) -site:b.example/blog/ after:2026-01-01 before:2026-02-01 website:x';
    expect(providerNamed('tavily').readRequest(tavily({ query, start_date: '2025-01-01' }), NOW)).toMatchObject({
      query,
      includeDomains: ['a.example', 'gov'],
      excludeDomains: ['b.example/blog'],
      after: '2026-01-01T00:00:00.000Z',
      before: '2026-02-01T00:00:00.000Z',
    });
  });

  test('Tavily gives no answer, the page only on request, and scores that fall with the new rank', () => {
    const results = [0.4, 0.8].map((score) => ({
      url: `u${score}`,
      title: null,
      content: 'c',
      raw_content: 'p',
      score,
    }));
    const { documents } = read('tavily', tavily(), { answer: 'Made up', results });
    expect(documents[0].title).toBeNull();
    expect(written('tavily', tavily({ include_answer: true }), documents)).toMatchObject({
      answer: null,
      results: [
        { url: 'u0.4', title: null, score: 0.8, raw_content: null },
        { url: 'u0.8', score: 0.4 },
      ],
    });
    const asked = tavily({ include_raw_content: true });
    expect(written('tavily', asked, [documents[0], DOCUMENTS[1]]).results.map((r) => r.raw_content)).toEqual([
      'p',
      null,
    ]);
  });

  test('Exa gives only the contents asked for, and a text that was cut is not the page', () => {
    const body = { results: [{ url: 'u', author: 'A. Writer', text: 'ab🙂cd' }] };
    const { documents } = read('exa', exa({ text: true }), body);
    expect(written('exa', exa(), documents).results).toEqual([{ url: 'u', author: 'A. Writer' }]);
    expect(written('exa', exa({ text: { maxCharacters: 3 } }), documents).results[0].text).toBe('ab');
    const flat = post('https://api.exa.ai/search', { query: 'q', text: true });
    expect(written('exa', flat, documents).results[0].text).toBe('ab🙂cd');
    expect(documents[0].page).toBe('ab🙂cd');
    expect(read('exa', exa({ text: { maxCharacters: 6 } }), body).documents[0].page).toBeUndefined();
  });

  test('what cannot be made from text is not a lookup, so it must match exactly', () => {
    for (const [name, request] of [
      ['exa', post('https://api.exa.ai/search', { query: 'q', outputSchema: {} })],
      ['firecrawl', post('https://api.firecrawl.dev/v2/scrape', { url: 'u', formats: ['markdown', { type: 'json' }] })],
      ['serpapi', get('https://serpapi.com/search', { q: 'AAPL', engine: 'google_finance' })],
      ['serper', post('https://google.serper.dev/search', [{ q: 'a' }, { q: 'b' }])],
      ['google-cse', get('https://www.googleapis.com/customsearch/v1', { q: 'q', searchType: 'image' })],
      ['searxng', get('http://localhost/search', { q: 'q' })],
    ]) {
      expect(providerNamed(name).readRequest(request, NOW), name).toBeUndefined();
    }
  });

  test("SerpAPI's wording of an empty result is not an error, and grouped stories are documents", () => {
    const request = get('https://serpapi.com/search', { q: 'q', engine: 'google_news' });
    const search_metadata = { status: 'Success' };
    const error = "Google hasn't returned any results for this query.";
    expect(read('serpapi', request, { search_metadata, error })).toEqual({ documents: [] });
    const news_results = [
      { highlight: { link: 'a' }, stories: [{ link: 'b', date: '03/04/2026, 09:03 PM, +0000 UTC' }] },
    ];
    expect(read('serpapi', request, { search_metadata, news_results }).documents).toMatchObject([
      { url: 'a' },
      { url: 'b', published: '2026-03-04T21:03:00.000Z' },
    ]);
  });

  test('SearXNG takes a form, and Wikipedia cuts a page as asked', () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const form = parseRequest({
      method: 'POST',
      url: 'http://localhost/',
      headers,
      body: Buffer.from('q=a+b&format=json'),
    });
    expect(providerNamed('searxng').readRequest(form, NOW).query).toBe('a b');
    const extract = (options) =>
      written('wikipedia', get('https://en.wikipedia.org/w/api.php', { ...WIKI, formatversion: 2, ...options }), [PAGE])
        .query.pages[0].extract;
    expect([extract({ exintro: '' }), extract({ exsentences: 1 })]).toEqual(['One. Two.', 'One.']);
  });
});
