import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { record, replay } from '../../src/index.ts';
import { modelReply, streamMessage } from '../forecaster/servers.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { PYTHON } from '../support/programs.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const SEARCHES = ['tavily', 'exa', 'asknews', 'arxiv', 'wikipedia'];
const PAGE = 'Rates rose. Then they fell.';
const TODAY = new Date().toISOString();

const paper = (n) =>
  `<entry><id>http://arxiv.org/abs/2601.0000${n}v1</id><title>Paper ${n}</title><updated>2026-01-0${n}T00:00:00Z</updated><published>2026-01-0${n}T00:00:00Z</published><summary>Rates &amp; banks ${n}.</summary></entry>`;

function arxiv({ url }, response) {
  const start = Number(url.searchParams.get('start'));
  const papers = url.searchParams.get('id_list') ? [3] : [1, 2, 3].slice(start, start + 2);
  const total = `<totalResults xmlns="http://a9.com/-/spec/opensearch/1.1/">3</totalResults>`;
  return response.end(`<feed xmlns="http://www.w3.org/2005/Atom">${total}${papers.map(paper).join('')}</feed>`);
}

function wikipedia({ url }) {
  const page = { pageid: 7, ns: 0, title: 'Interest rate' };
  if (url.searchParams.has('list')) return { query: { search: [page] } };
  const parts = {
    'info|pageprops': { fullurl: `${url.origin}/wiki/Interest_rate` },
    'extracts|revisions': { extract: PAGE, revisions: [{ revid: 2, parentid: 1 }] },
    extracts: { extract: PAGE },
  };
  return { query: { pages: { 7: { ...page, ...parts[url.searchParams.get('prop')] } } } };
}

function anthropic(request, response) {
  return request.json.stream ? streamMessage(modelReply(request, 'Streamed'), response) : modelReply(request, 'Plain');
}

/** Simulated replies, by the first part of the path. Tavily's and Exa's results are undated. */
const APIS = {
  tavily: () => ({
    results: [{ url: 'https://news.example/t', title: 'Tavily', content: 'Rates.', raw_content: PAGE }],
  }),
  exa: () => ({ results: [{ id: 'e', url: 'https://news.example/e', title: 'Exa', text: 'Rates.' }] }),
  // AskNews's SDK takes no path in its base address.
  v1: () => ({
    as_dicts: [
      {
        ...{
          article_url: 'https://news.example/a',
          article_id: '00000000-0000-4000-8000-000000000000',
          pub_date: TODAY,
        },
        ...{ eng_title: 'AskNews', title: 'AskNews', summary: 'Rates.', as_string_key: '[1]', source_id: 'News' },
        ...{ classification: [], country: 'US', page_rank: 1, domain_url: 'news.example', entities: {}, keywords: [] },
        ...{ language: 'en', sentiment: 0 },
      },
    ],
  }),
  openai: ({ url }) =>
    url.pathname.endsWith('/responses')
      ? { object: 'response', output: [{ type: 'message', content: [{ type: 'output_text', text: 'Response' }] }] }
      : chatReply('Chat'),
  arxiv,
  wikipedia,
  anthropic,
};

/** Records the first configuration, and replays them all with the server gone. Gives what each was told. */
async function answers(configs) {
  const server = await loopback((request, response) => APIS[request.url.pathname.split('/')[1]](request, response));
  const { origin } = server;
  const { path, write } = workspace();
  const scenario = {
    recording: 'r.db',
    questions: [{ id: 'q', text: 'Will the bank cut?', outcome: 1 }],
    pipeline: { command: [PYTHON, join(ROOT, 'test/fixtures/python/sdks.py')] },
    configs: Object.fromEntries(
      Object.entries(configs).map(([label, more]) => [label, { params: { label, origin, ...more } }]),
    ),
    evidence: {
      sources: SEARCHES.map((provider) => ({ provider, origin: `${origin}/${provider.replace('asknews', 'v1')}` })),
    },
  };
  write('s.json', JSON.stringify(scenario));
  const told = (label) => JSON.parse(readFileSync(path(`${label}.json`), 'utf8'));
  expect((await record(path('s.json'))).configs[0].reasons).toEqual([]);
  const live = told(Object.keys(configs)[0]);
  await server.stop();
  const report = await replay(path('s.json'), { offline: true });
  expect(report.configs.flatMap(({ reasons }) => reasons)).toEqual([]);
  return { live, report, ...Object.fromEntries(Object.keys(configs).map((label) => [label, told(label)])) };
}

test('they accept replayed answers, and answers from the pool', async () => {
  const ask = [...SEARCHES, 'openai', 'anthropic'];
  const { live, same, reworded, report } = await answers({
    same: { ask, query: 'rates' },
    reworded: { ask, query: 'bank' },
  });
  expect(same).toEqual(live);
  expect(report.configs.map(({ evidence }) => evidence.pool > 0)).toEqual([false, true]);
  expect(reworded).toMatchObject({
    tavily: { page: PAGE },
    arxiv: { titles: Array(3).fill(expect.stringMatching(/^Paper/)), isSame: true },
    wikipedia: { titles: ['Interest rate'], page: PAGE, summary: 'Rates rose.', suggestion: null },
    openai: ['Chat', 'Response'],
    anthropic: ['Plain', 'Streamed'],
  });
  for (const name of ['tavily', 'exa', 'asknews'])
    expect(reworded[name].titles, name).toEqual(expect.arrayContaining(['Tavily', 'Exa', 'AskNews']));
}, 600_000);

test("they accept another provider's undated documents", async () => {
  const { swapped } = await answers({
    tavily: { ask: ['tavily'], query: 'rates' },
    swapped: { ask: SEARCHES, query: 'bank' },
  });
  for (const name of SEARCHES) expect(swapped[name].titles, name).toEqual(['Tavily']);
  expect([swapped.arxiv.isSame, swapped.wikipedia.page]).toEqual([true, PAGE]);
}, 600_000);
