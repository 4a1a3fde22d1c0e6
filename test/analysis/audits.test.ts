import { describe, expect, test } from 'vitest';
import { isAfterAsOf } from '../../src/evidence/leakage.ts';
import { compare, record, replay } from '../../src/index.ts';
import { startDemo } from '../../src/simulation/index.ts';
import { chatReply, loopback, tavilyReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';

const article = (name, published) => ({
  url: `https://news.example/${name}`,
  title: name,
  text: `About ${name}`,
  published,
});
const DOCUMENTS = [
  article('early', '2020-01-01'),
  article('undated'),
  article('late', '2020-03-01'),
  article('recent', '4 days ago'),
];
const RESOLVED = { id: 'past', text: 'Past?', asOf: '2020-02-01', resolvesAt: '2020-04-01', outcome: 1 };
const OPEN = { id: 'open', text: 'Open?', resolvesAt: '2999-01-01' };

/** Records a pipeline that searches for its prompt and reads `count` results, then replays every configuration. */
async function study(settings = {}) {
  const search = await loopback(({ json }) => tavilyReply(json.query, DOCUMENTS));
  const model = await loopback(({ json }) => chatReply(0.5, `${json.model}-0601`));
  const post = async (url, body) =>
    (
      await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
    ).json();
  const scenario = {
    questions: [RESOLVED, OPEN],
    recording: workspace().path('audit.db'),
    evidence: { sources: [{ provider: 'tavily', origin: search.origin }] },
    configs: { home: { model: 'm', prompt: 'news', params: { count: 4 } } },
    pipeline: async ({ config }) => {
      const { results } = await post(`${search.origin}/search`, {
        query: config.prompt,
        max_results: config.params.count,
      });
      await post(`${model.origin}/v1/chat/completions`, {
        model: config.model,
        messages: [{ role: 'user', content: config.prompt }],
      });
      return results.length / 10;
    },
    ...settings,
  };
  await record(scenario);
  return { scenario, report: await replay(scenario) };
}

test.each([
  ['2026-01-06T00:00:00.000Z', '2026-01-05', true],
  ['2026-01-05T23:59:59.000Z', '2026-01-05', false],
  ['2026-01-05', '2026-01-05T08:00:00Z', false],
  ['2026-01-05T08:00:01Z', '2026-01-05T08:00:00', true],
  ['2026-01-05T09:00:00Z', '2026-01-05T08:00:00-05:00', false],
  [null, '2026-01-05', false],
  ['2026-01-06', undefined, false],
])('published %s is after asOf %s: %s', (published, asOf, expected) => {
  expect(isAfterAsOf(published, asOf)).toBe(expected);
});

describe('leakage', () => {
  test('counts late and undated documents, late evidence, and a model that may remember', async () => {
    const { scenario, report } = await study();
    expect(report.leakage).toMatchObject({
      documents: 8,
      undated: 2,
      afterAsOf: 2,
      examples: ['late', 'recent'].map((name) => ({ question: 'past', url: `https://news.example/${name}` })),
      capturedAfterResolution: ['past'],
      configs: [{ name: 'home', readAfterAsOf: 2, hindsight: [{ model: 'm', cutoff: null, questions: 1 }] }],
      warnings: [/captured after resolution/, /leakage: 'drop'/, /cutoff is unknown/].map((text) =>
        expect.stringMatching(text),
      ),
    });
    expect((await compare(scenario.recording)).leakage).toEqual(report.leakage);
  });

  test('under `drop`, late documents are still counted, and nobody reads them', async () => {
    const { leakage, rows } = (await study({ leakage: 'drop' })).report;
    expect(rows.map(({ question, forecasts }) => [question, forecasts[0].probability])).toEqual([
      ['past', 0.2],
      ['open', 0.4],
    ]);
    expect(leakage).toMatchObject({ afterAsOf: 2, configs: [{ readAfterAsOf: 0 }] });
    expect(leakage.warnings.join()).not.toContain('asOf');
  });

  test.each([
    [{ m: '2019-12-31' }, []],
    [{ m: '2021-01-01' }, [{ model: 'm', cutoff: '2021-01-01', questions: 1 }]],
    [{ m: '2019-12-31', 'm-0601': '2020-06-01' }, [{ model: 'm', cutoff: '2020-06-01', questions: 1 }]],
  ])('with cutoffs %j, hindsight is %j', async (cutoffs, hindsight) => {
    expect((await study({ cutoffs })).report.leakage.configs[0].hindsight).toEqual(hindsight);
  });

  test('an open question with timely evidence draws no warning', async () => {
    expect((await study({ questions: [OPEN] })).report.leakage.warnings).toEqual([]);
  });
});

describe('fairness', () => {
  test('gives how each side was served, what they both read, and who was at home', async () => {
    const configs = {
      home: { model: 'm', prompt: 'news', params: { count: 4 } },
      away: { extends: 'home', prompt: 'early', params: { count: 1 } },
      median: { extends: 'home', aggregation: 'median' },
      blind: { extends: 'home', evidence: 'none' },
    };
    const { scenario, report } = await study({ configs });
    expect(report.fairness.configs).toEqual([
      { name: 'home', searches: 2, recorded: 2, ranked: 0, documentsPerQuestion: 4 },
      { name: 'away', searches: 2, recorded: 0, ranked: 2, documentsPerQuestion: 1 },
      { name: 'median', searches: 2, recorded: 2, ranked: 0, documentsPerQuestion: 4 },
      { name: 'blind', searches: 2, recorded: 0, ranked: 0, documentsPerQuestion: 0 },
    ]);
    const pairsOf = ({ fairness }) => fairness.pairs.map(({ overlap, homeAdvantage }) => [overlap, homeAdvantage]);
    expect(pairsOf(report)).toEqual([
      [0.25, 'home'],
      [1, null],
      [0, null],
    ]);
    expect(pairsOf(await replay(scenario, { evidence: 'ranked' }))).toEqual([
      [0.25, null],
      [1, null],
      [0, null],
    ]);
  });

  test('in the simulated world, neither being ranked nor being reworded earns a verdict', async () => {
    const { simulation, scenario } = await startDemo({ seed: 1, questions: 30 });
    const { baseline, reworded } = scenario.configs;
    const configs = { baseline, reworded, ranked: { extends: 'baseline', evidence: 'ranked' } };
    const recorded = { ...scenario, configs, recording: workspace().path('fair.db') };
    await record(recorded);
    await simulation.search.stop();
    const { comparisons, fairness } = await replay(recorded);
    await simulation.stop();
    expect(fairness.pairs.map(({ homeAdvantage }) => homeAdvantage)).toEqual(['baseline', 'baseline']);
    for (const { verdict } of comparisons) expect(['inconclusive', 'equivalent']).toContain(verdict);
  });
});
