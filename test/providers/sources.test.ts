import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importTraffic } from '../../src/commands/import.ts';
import { jsonResponse } from '../../src/domain/http.ts';
import { SEARCH_APIS } from '../../src/providers/index.ts';
import { loopback } from '../support/loopback.ts';
import { ROOT, workspace } from '../support/workspace.ts';
import { har } from '../transfer/traffic-files.ts';
import { EUTILS } from './searches.ts';
import { trials } from './trials.ts';
import { get, NOW, post, providerNamed, textResponse, withoutSource } from './wire.ts';

function read(name, request, body, status = 200) {
  const response = typeof body === 'string' ? textResponse(body, status) : jsonResponse(body, status);
  const result = providerNamed(name).readResponse(response, request, NOW);
  return result.documents ? withoutSource(result.documents) : result;
}
const lookupOf = (name, request) => providerNamed(name).readRequest(request, NOW);
const at = (url, headers = {}) => ({ ...get('https://a.example'), url: new URL(url), headers });

describe('Jina', () => {
  const PAGE = 'https://news.example/a?q=1';
  const reader = at(`https://r.jina.ai/${PAGE}`);
  const text = (more) => `Title: Rates\n\nURL Source: ${PAGE}\n\n${more}\n\nMarkdown Content:\nOne.\n\nTwo.\n`;

  test('the reader takes an address in its path, plain or encoded, or in a POST', () => {
    const requests = [
      reader,
      at(`https://r.jina.ai/${encodeURIComponent(PAGE)}`),
      at('https://r.jina.ai/news.example/a?q=1'),
      post('https://r.jina.ai/', { url: PAGE }),
    ];
    for (const request of requests) expect(lookupOf('jina', request)).toEqual({ kind: 'fetch', urls: [PAGE] });
    expect(lookupOf('jina', at(reader.url, { 'x-respond-with': 'html' }))).toBeUndefined();
    expect(lookupOf('jina', at('https://s.jina.ai/Who%20won%3F')).query).toBe('Who won?');
  });

  test('a page reads the same as text and as JSON, and is written back as either', () => {
    const page = {
      url: PAGE,
      title: 'Rates',
      text: 'One.\n\nTwo.',
      page: 'One.\n\nTwo.',
      published: '2026-01-05T00:00:00.000Z',
    };
    const asText = text('Published Time: 2026-01-05T00:00:00.000Z');
    const data = { title: 'Rates', url: PAGE, content: page.text, publishedTime: page.published };
    expect([read('jina', reader, asText), read('jina', reader, { code: 200, data })]).toEqual([[page], [page]]);
    const write = (request) =>
      providerNamed('jina').writeResponse([page], request, lookupOf('jina', request)).body.toString();
    expect(write(reader)).toBe(asText);
    expect(JSON.parse(write(at(reader.url, { accept: 'application/json' }))).data).toMatchObject(data);
  });

  test('options in headers choose among recorded answers, and the pool answers in the format asked for', async () => {
    const HTML = { 'x-respond-with': 'html' };
    const saved = (headers, body) => ({
      request: {
        method: 'GET',
        url: reader.url.href,
        headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
      },
      response: { status: 200, content: { text: body } },
    });
    const made = trials(async ({ headers }) => (await fetch(reader.url, { headers })).text());
    const { path } = workspace({ 'q1.har': har(saved(HTML, '<p>One.</p>'), saved({}, text(''))) });
    await importTraffic([path('q1.har')], { into: made.recording });
    const asked = { html: HTML, plain: {}, json: { accept: 'application/json' }, part: { 'x-target-selector': 'p' } };
    await made.replay(Object.fromEntries(Object.entries(asked).map(([name, headers]) => [name, { headers }])));
    expect(made.seen).toMatchObject({
      html: '<p>One.</p>',
      plain: text(''),
      part: expect.stringContaining('has no answer'),
    });
    expect(JSON.parse(made.seen.json).data.content).toBe('One.\n\nTwo.');
  });

  test("a page's busy server is a failure, though the reader says 200", () => {
    expect(read('jina', reader, text('Warning: Target URL returned error 429: Too Many Requests')).error).toContain(
      '429',
    );
    expect(read('jina', reader, text('Warning: Target URL returned error 404: Not Found'))).toHaveLength(1);
  });

  test('a page that quotes another list of results stays one result', () => {
    const reply =
      '[1] Title: A\n[1] URL Source: a\n[1] Date: 2 days ago\n\nSee\n\n[7] Title: B\n\n[2] Title: C\n[2] URL Source: c\n';
    expect(read('jina', at('https://s.jina.ai/?q=x'), reply)).toMatchObject([
      { url: 'a', text: 'See\n\n[7] Title: B', published: '2026-03-29T12:00:00.000Z' },
      { url: 'c', text: '' },
    ]);
  });
});

test("DuckDuckGo's page gives its results without adverts or redirects, and its challenge is a failure", () => {
  const request = get('https://html.duckduckgo.com/html/', { q: 'rates' });
  const result = (href, more = '') =>
    `<div class="result web-result"><h2><a class="result__a" href="${href}">A <b>rate</b></a></h2>${more}<a class="result__snippet">Up &amp; down</a></div>`;
  const dated = result(
    '//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fb%3D1&amp;rut=1',
    '<span>&nbsp; 2026-01-05T08:00:00.0000000</span>',
  );
  expect(
    read('duckduckgo', request, `<html>${result('https://duckduckgo.com/y.js?ad_domain=x')}${dated}</html>`),
  ).toEqual([
    { url: 'https://a.example/?b=1', title: 'A rate', text: 'Up & down', published: '2026-01-05T08:00:00.000Z' },
  ]);
  expect(read('duckduckgo', request, '<html>Select all squares</html>', 202).error).toContain('robot');
  const home = get('https://duckduckgo.com/', { q: 'new words' });
  expect(`${providerNamed('duckduckgo').writeResponse([], home, lookupOf('duckduckgo', home)).body}`).toMatch(
    /vqd="\d+-\d+"/,
  );
});

describe('PubMed', () => {
  const efetch = (options) => get(`${EUTILS}/efetch.fcgi`, { db: 'pubmed', ...options });
  const article = (id, dates) =>
    `<PubmedArticle><PMID Version="1">${id}</PMID>${dates}<ArticleTitle>The <i>TERT</i> gene</ArticleTitle><Abstract><AbstractText Label="AIM">A &lt; B.</AbstractText><AbstractText Label="END">No.</AbstractText></Abstract><CommentsCorrections><PMID>9</PMID></CommentsCorrections></PubmedArticle>`;

  test('an article has its whole abstract, and the date when it came online', () => {
    const issue = '<PubDate><Year>2017</Year><Month>Jun</Month></PubDate>';
    const online = '<ArticleDate><Year>2016</Year><Month>10</Month><Day>21</Day></ArticleDate>';
    const set = [
      article(1, issue + online),
      article(2, issue),
      article(3, '<PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>'),
    ];
    const documents = read('pubmed', efetch({ id: '1,2,3' }), `<PubmedArticleSet>${set.join('')}</PubmedArticleSet>`);
    expect(documents[0]).toMatchObject({
      url: 'https://pubmed.ncbi.nlm.nih.gov/1/',
      title: 'The TERT gene',
      text: 'AIM: A < B.\nEND: No.',
    });
    expect(documents.map(({ published }) => published.slice(0, 10))).toEqual([
      '2016-10-21',
      '2017-06-01',
      '1998-01-01',
    ]);
  });

  test('summaries are read and written, and other databases and formats must match exactly', () => {
    const request = get(`${EUTILS}/esummary.fcgi`, { db: 'pubmed', id: '7', retmode: 'json' });
    const result = {
      uids: ['7'],
      7: { uid: '7', title: 'On rates', epubdate: '2016 Oct 21', authors: [{ name: 'A' }] },
    };
    const { documents } = providerNamed('pubmed').readResponse(jsonResponse({ result }), request, NOW);
    expect(documents).toMatchObject([{ title: 'On rates', published: '2016-10-21T00:00:00.000Z' }]);
    expect(
      JSON.parse(providerNamed('pubmed').writeResponse(documents, request, lookupOf('pubmed', request)).body).result,
    ).toEqual(result);
    for (const options of [{ db: 'protein' }, { retmode: 'text' }, { rettype: 'medline' }])
      expect(lookupOf('pubmed', efetch({ id: 7, ...options }))).toBeUndefined();
  });
});

test("Semantic Scholar's unknown paper is evidence, and a paper's citations must match exactly", () => {
  const paper = (fields) => get('https://api.semanticscholar.org/graph/v1/paper/CorpusId:1', { fields });
  expect(read('semantic-scholar', paper('title'), { error: 'Paper not found' }, 404)).toEqual([]);
  expect(lookupOf('semantic-scholar', paper('title,citations.title'))).toBeUndefined();
});

test("SearchApi's wording of an empty result is not an error, and its replies are told from SerpAPI's", () => {
  const request = get('https://www.searchapi.io/api/v1/search', {
    engine: 'google',
    q: 'x',
    time_period: 'last_30_minutes',
  });
  const body = { search_metadata: { status: 'Success', request_url: 'u' }, error: "Google didn't return any results." };
  expect(read('searchapi', request, body)).toEqual([]);
  expect(lookupOf('searchapi', request).after).toBe('2026-03-31T11:30:00.000Z');
  expect(['searchapi', 'serpapi'].filter((name) => providerNamed(name).requestFor(body))).toEqual(['searchapi']);
});

test("Google News's description is read as text", () => {
  const description = '&lt;a href="x"&gt;Rates &amp;amp; you&lt;/a&gt;&amp;nbsp;&lt;font&gt;Wire&lt;/font&gt;';
  const feed = `<rss><channel><title>x</title><item><title>Rates - Wire</title><link>u</link><pubDate>Mon, 05 Jan 2026 08:00:00 GMT</pubDate><description>${description}</description></item></channel></rss>`;
  expect(read('google-news', get('https://news.google.com/rss/search', { q: 'x' }), feed)).toEqual([
    { url: 'u', title: 'Rates - Wire', text: 'Rates & you\u00a0Wire', published: '2026-01-05T08:00:00.000Z' },
  ]);
});

test('the manual lists every provider with what it was tested on, and says when Custom Search ends', () => {
  const rows = readFileSync(join(ROOT, 'docs/providers.md'), 'utf8').split('\n');
  const rowOf = (name) => rows.find((row) => row.startsWith(`| \`${name}\` |`));
  for (const { name } of SEARCH_APIS) expect(rowOf(name), name).toMatch(/\| [^|]*(recording|SDK|source|Docs)[^|]* \|$/);
  expect(rowOf('google-cse')).toContain('2027-01-01');
});

test('a run in which DuckDuckGo gave only tokens and challenges is invalid', async () => {
  const server = await loopback(({ url }, response) =>
    url.pathname === '/' ? response.end('vqd="4-1"') : response.end('DDG.deep.anomalyDetectionBlock({})'),
  );
  const ask = async () => (await fetch(`${server.origin}/?q=rates`)) && fetch(`${server.origin}/d.js?q=rates`);
  const made = trials(ask, { evidence: { sources: [{ provider: 'duckduckgo', origin: server.origin }] } });
  expect((await made.record({ only: {} })).configs[0].reasons.join()).toMatch(/every search failed.*robot/);
});
