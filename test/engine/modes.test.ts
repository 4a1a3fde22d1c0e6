import { describe, expect, test } from 'vitest';
import { loopback, tavilyReply } from '../support/loopback.ts';
import { post, questions, reasons, services, study } from '../support/study.ts';

const DOCUMENTS = [
  {
    url: 'https://www.fed.example/rates',
    title: 'Interest rates',
    text: 'The bank held interest rates.',
    published: '2026-01-10',
  },
  {
    url: 'https://jobs.example/payrolls',
    title: 'Payrolls',
    text: 'Hiring and payrolls slowed.',
    published: '2026-02-10',
  },
  { url: 'https://oil.example/brent', title: 'Crude oil', text: 'Brent crude rose.', published: '2026-03-10' },
  { url: 'https://blog.example/undated', title: 'Musings', text: 'Nothing much.' },
];
const [RATES, JOBS, OIL, BLOG] = DOCUMENTS.map(({ url }) => url);

async function recorded(scenario = {}) {
  const { search, searchServer, evidence } = await services({
    search: ({ json }) => tavilyReply(json.query, DOCUMENTS),
  });
  const asked = [{ id: 'q1', text: 'Will rates fall?', asOf: '2026-02-15', outcome: 1 }];
  const { record, replay, sql } = study({
    evidence,
    questions: asked,
    pipeline: () => search('economy').then(() => 0.5),
    ...scenario,
  });
  await record();
  await searchServer.stop();
  const ask = async (mode, query, options = {}) => {
    let urls;
    const pipeline = async () => {
      urls = (await search(query, options))?.map(({ url }) => url);
      return 0.5;
    };
    const report = await replay({ pipeline }, { evidence: mode });
    return { urls, report, served: report.configs[0].evidence };
  };
  return { ask, sql };
}

test('exact: a swallowed miss is invalid, and names the nearest recorded query', async () => {
  const { report } = await (await recorded()).ask('exact', 'the economy');
  expect(report.trusted).toBe(false);
  expect(reasons(report)).toContain('The nearest recorded is the search "economy"');
});

test('pool: a recorded query gets its own answer, and a new one the ranked pool, stored as references', async () => {
  const { ask, sql } = await recorded();
  expect(await ask('pool', 'economy')).toMatchObject({ urls: [RATES, JOBS, OIL, BLOG], served: { exact: 1, pool: 0 } });
  expect(await ask('pool', 'brent crude oil', { max_results: 1 })).toMatchObject({
    urls: [OIL],
    served: { exact: 0, pool: 1 },
  });
  expect(sql("SELECT documents FROM requests WHERE served = 'pool'")).toEqual([{ documents: '[[1,2]]' }]);
});

test('ranked serves even a recorded query from the pool, fixed ignores the query, and none is empty', async () => {
  const { ask } = await recorded();
  expect((await ask('ranked', 'economy')).served).toMatchObject({ exact: 0, pool: 1 });
  const [oil, jobs] = [await ask('fixed', 'crude oil'), await ask('fixed', 'payrolls')];
  expect(oil).toMatchObject({ urls: jobs.urls, served: { fixed: 1 } });
  expect(await ask('none', 'economy')).toMatchObject({ urls: [], report: { trusted: true } });
});

test("a pool answer honours the request's domains and dates", async () => {
  const { ask } = await recorded();
  const urls = async (options) => (await ask('pool', 'news', options)).urls.sort();
  expect(await urls({ include_domains: ['fed.example'] })).toEqual([RATES]);
  expect(await urls({ exclude_domains: ['fed.example', 'blog.example'] })).toEqual([JOBS, OIL]);
  expect(await urls({ start_date: '2026-02-01', end_date: '2026-02-28' })).toEqual([BLOG, JOBS]);
});

test('`leakage: drop` withholds documents dated after asOf, from recorded and pool answers alike', async () => {
  const { ask, sql } = await recorded({ leakage: 'drop' });
  expect((await ask('pool', 'economy')).urls).toEqual([RATES, JOBS, BLOG]);
  expect((await ask('pool', 'brent crude oil')).urls).not.toContain(OIL);
  expect(sql('SELECT count(*) AS n FROM documents')).toEqual([{ n: 4 }]);
});

test('pools never cross questions, and an empty pool is a miss', async () => {
  const { search, evidence } = await services();
  const seen = {};
  const pipeline = async ({ question, config }) => {
    seen[question.id] = await search(config.prompt || question.id);
    return 0.5;
  };
  const { record, replay } = study({ pipeline, evidence, questions: questions(2) });
  await record();
  const report = await replay({ questions: questions(3), configs: { other: { prompt: 'q1' } } });

  expect(seen.q2.map(({ title }) => title).sort()).toEqual(['q2 1', 'q2 2', 'q2 3']);
  expect(report.configs[0]).toMatchObject({ valid: false, evidence: { exact: 1, pool: 1, missed: 1 } });
});

test('record never serves from the pool, whatever the mode', async () => {
  const { search, evidence } = await services();
  const pipeline = ({ config }) => search(config.prompt).then(() => 0.5);
  const { record } = study({
    pipeline,
    evidence: { ...evidence, mode: 'ranked' },
    configs: { a: { prompt: 'a' }, b: { prompt: 'b' } },
  });
  const report = await record({}, { configs: ['a', 'b'] });
  expect(report.configs.map(({ evidence }) => evidence)).toMatchObject([
    { live: 1, pool: 0 },
    { live: 1, pool: 0 },
  ]);
});

describe('a wider pool', () => {
  test('holds more results and their pages, while the recorded pipeline sees only what it asked for', async () => {
    const server = await loopback(({ url, json }, response) => {
      if (url.pathname !== '/search') return response.end(`page ${url.pathname}`);
      const found = Array.from({ length: json.max_results }, (_, rank) => ({
        url: `${server.origin}/${rank}`,
        title: null,
        text: `result ${rank}`,
      }));
      return tavilyReply(json.query, found);
    });
    const search = async (query, max_results) =>
      (await (await post(`${server.origin}/search`, { query, max_results })).json()).results;
    const seen = [];
    const evidence = { sources: [{ provider: 'tavily', origin: server.origin }], widen: { results: 6, pages: true } };
    const { record, replay } = study({
      evidence,
      pipeline: async () => seen.push((await search('rates', 2)).length) * 0,
    });
    expect((await record()).configs[0].evidence).toMatchObject({ live: 1 });
    expect(new Set(seen)).toEqual(new Set([2]));
    await server.stop();

    let later;
    const pipeline = async () => {
      later = [(await search('other words', 10)).length, await (await fetch(`${server.origin}/5`)).text()];
      return 0.5;
    };
    expect((await replay({ pipeline })).trusted).toBe(true);
    expect(later).toEqual([6, 'page /5']);
  });
});
