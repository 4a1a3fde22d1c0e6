import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { botRuns, botStudy } from '../support/bot-runs.ts';
import { reference } from '../support/workspace.ts';

const expected = JSON.parse(readFileSync(reference('bot-runs/expected.json'), 'utf8'));
const AGGREGATIONS = Object.keys(expected.configs).flatMap((name) => ['--config', name]);
const near = (value) => expect.closeTo(value, 9);

let study;
let recorded;
let offline;

beforeAll(async () => {
  study = await botStudy();
  recorded = await study.run(['record', 'scenario.ts', '--json']);
  offline = [];
  const before = study.search.requests.length + study.model.requests.length;
  for (const concurrency of ['1', '32']) {
    const result = await study.run([
      'replay',
      'scenario.ts',
      '--offline',
      '--json',
      '--concurrency',
      concurrency,
      ...AGGREGATIONS,
    ]);
    offline.push({ ...result, requests: study.search.requests.length + study.model.requests.length - before });
  }
  await study.search.stop();
}, 300_000);
afterAll(() => study.remove());

test('records every search and document once, through the official SDKs', async () => {
  expect(recorded).toMatchObject({ code: 0, stderr: expect.not.stringContaining('samefacts:') });
  expect(recorded.json().reproduction).toEqual({ checked: 3, faults: [] });
  expect(study.search.requests).toHaveLength(expected.searches);
  expect(study.model.requests).toHaveLength(expected.questions * 5);

  const { searches } = (await study.run(['show', 'bot-runs.db', '--json'])).json();
  const gist = ({ question, query, documents }) =>
    JSON.stringify([question, query, documents.map(({ url, title, text }) => [url, title, text])]);
  expect(searches.map(gist).sort()).toEqual(botRuns('searches').map(gist).sort());
  expect(searches.flatMap(({ documents }) => documents)).toHaveLength(expected.documentsReturned);
});

test('with the search server gone, matches every expected figure and makes no model call', async () => {
  const calls = study.model.requests.length;
  const result = await study.run(['replay', 'scenario.ts', '--json', ...AGGREGATIONS]);
  const { configs, comparisons } = result.json();

  expect(result.code).toBe(0);
  expect(study.model.requests).toHaveLength(calls);
  expect(configs).toMatchObject(
    Object.entries(expected.configs).map(([name, { brier, logScore, sharpness }]) => ({
      ...{ name, questions: expected.questions, failed: 0 },
      ...{ brier: near(brier), logScore: near(logScore), sharpness: near(sharpness) },
      evidence: { pool: 0, missed: 0 },
      modelCalls: { live: 0, replayed: 305 },
    })),
  );
  expect(comparisons).toMatchObject(
    Object.entries(expected.againstMean).map(([candidate, { difference, standardError, interval, p }]) => ({
      ...{ baseline: 'mean', candidate, changed: ['aggregation'] },
      ...{ difference: near(difference), standardError: near(standardError), interval: interval.map(near), p: near(p) },
      verdict: expect.stringMatching(/^(equivalent|inconclusive)$/),
    })),
  );
});

test('offline, is identical at concurrency 1 and 32, and the servers left running count no request', () => {
  const [slow, fast] = offline.map((result) =>
    JSON.stringify(result.json(), (key, value) => (key === 'run' ? undefined : value)),
  );
  expect(offline).toMatchObject([
    { code: 0, requests: 0 },
    { code: 0, requests: 0 },
  ]);
  expect(fast).toEqual(slow);
});

test("answers every reworded query from its own question's pool", async () => {
  const calls = study.model.requests.length;
  const result = await study.run(['replay', 'scenario.ts', '--json', '--config', 'reworded']);
  const { evidence } = result.json().configs[0];

  expect(result.code).toBe(0);
  expect(evidence).toMatchObject({ pool: expected.otherQueries, missed: 0 });
  const seen = study.model.requests.slice(calls).map(({ json }) => JSON.parse(json.messages[0].content));
  const searches = botRuns('searches');
  const asked = botRuns('other-queries').filter(({ queries }) => queries.length > 0);
  for (const { question } of asked) {
    const own = searches
      .filter((search) => search.question === question)
      .flatMap(({ documents }) => documents.map(({ url }) => url));
    const { urls } = seen.find(({ id }) => id === question);
    expect(urls.length).toBeGreaterThan(0);
    expect(own).toEqual(expect.arrayContaining(urls));
  }
});

test('in exact mode the same queries are misses, and the comparison is invalid', async () => {
  const result = await study.run([
    'replay',
    'scenario.ts',
    '--json',
    '--evidence',
    'exact',
    '--config',
    'mean',
    '--config',
    'reworded',
  ]);
  expect(result.code).toBe(3);
  expect(result.json().comparisons[0]).toMatchObject({ verdict: 'invalid', difference: null });
});
