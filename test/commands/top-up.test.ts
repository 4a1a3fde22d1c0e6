import { copyFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import {
  check,
  compare,
  exportTraffic,
  frozenSearch,
  importTraffic,
  merge,
  openEvidence,
  planReplay,
  prune,
  resolve,
  verify,
} from '../../src/index.ts';
import { multihopStudy, SIZE } from '../support/multihop-study.ts';
import { study as plainStudy, questions, reasons } from '../support/study.ts';

afterEach(() => vi.useRealTimers());

const TOP_UP = { topUp: true };
const STEPS = { steps: { params: { way: 'steps' } } };
const daysPass = (days) =>
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + days * 86_400_000 });
const briers = ({ configs }) => configs.map(({ brier }) => brier);

async function recorded(configs = STEPS, scenario = {}, overrides = (_study) => ({})) {
  const study = await multihopStudy(configs, scenario);
  await study.record(overrides(study));
  study.server.requests.length = 0;
  return study;
}

test('a top-up asks only what is lacking, once, and then equals the live comparison offline', async () => {
  const study = await recorded();
  expect((await planReplay(study.scenario, TOP_UP)).topUp).toEqual({
    searches: SIZE,
    pages: 0,
    rechecks: 0,
    resolved: [],
  });
  const before = await study.replay();
  const report = await study.replay({}, TOP_UP);
  await study.replay({}, TOP_UP);
  expect(study.server.requests.map(({ json }) => json.query.slice(0, 5))).toEqual(Array(SIZE).fill('owner'));
  expect(report.recording.evidenceDigest).not.toBe(before.recording.evidenceDigest);

  const live = await study.record({ recording: study.path('live.db') }, { configs: ['base', 'steps'] });
  expect(report.comparisons[0]).toMatchObject({
    verdict: 'better',
    scope: 'as-live',
    difference: live.comparisons[0].difference,
  });
  await study.server.stop();
  expect((await study.replay({}, { offline: true })).comparisons).toEqual(report.comparisons);
  expect((await verify(study.recording)).ok).toBe(true);

  await prune(study.recording, { into: study.path('small.db') });
  await exportTraffic(study.recording, { output: study.path('all.jsonl'), format: 'jsonl' });
  await importTraffic([study.path('all.jsonl')], { into: study.path('copy.db') });
  for (const recording of ['small.db', 'copy.db'].map(study.path)) {
    const again = await study.replay({ recording }, { offline: true });
    expect([briers(again), again.recording.evidenceDigest]).toEqual([briers(report), report.recording.evidenceDigest]);
  }
});

test('it spoils no earlier or accepted run, even one that makes the same searches', async () => {
  const study = await recorded({
    ...STEPS,
    twin: { params: { way: 'steps', skill: 0.05 } },
    fixed: { evidence: 'fixed' },
  });
  const before = briers(await study.replay());
  const [, toppedUp] = briers(await study.replay({}, { ...TOP_UP, configs: ['base', 'steps'] }));
  const expected = before.with(1, toppedUp);
  expect(toppedUp).toBeLessThan(before[1]);
  expect(await study.compare()).toMatchObject({ trusted: true, warnings: [] });
  expect(briers(await study.compare())).toEqual(expected);
  for (const stored of [false, true]) expect((await check(study.scenario, { stored })).gate.exitCode).toBe(0);
  expect(briers(await study.replay({}, { offline: true }))).toEqual(expected);

  study.server.requests.length = 0;
  const configs = { base: {}, later: { params: { way: 'steps', skill: 0.02 } } };
  expect((await study.replay({ configs })).comparisons[0].scope).toBe('as-live');
  expect(study.server.requests).toEqual([]);
});

test('a miss names the top-up, which gets the page', async () => {
  const study = await recorded({ base: { params: { opens: 0 } }, second: { params: { opens: 1 } } });
  expect(reasons(await study.replay())).toContain('`samefacts replay --top-up`');
  expect((await planReplay(study.scenario, TOP_UP)).topUp).toMatchObject({ searches: 0, pages: SIZE });
  expect((await study.replay({}, TOP_UP)).comparisons[0]).toMatchObject({ verdict: 'equivalent', scope: 'as-live' });
});

test('searches that fail make the run invalid, and the same command asks only for those', async () => {
  const study = await recorded();
  study.web.fails = (query) => query.includes('q7 ');
  const failed = await study.replay({}, TOP_UP);
  expect([failed.trusted, reasons(failed)]).toEqual([false, expect.stringContaining('--top-up` again')]);
  study.web.fails = () => false;
  study.server.requests.length = 0;
  expect((await study.replay({}, TOP_UP)).comparisons[0].verdict).toBe('better');
  expect(study.server.requests).toHaveLength(1);
});

test('it resumes after an interruption, and obeys the guards', async () => {
  const study = await recorded({
    ...STEPS,
    guarded: { params: { way: 'short' }, guards: { policies: [{ policy: 'limit', calls: 0 }] } },
  });
  const stop = new AbortController();
  const onProgress = ({ liveCalls }) => liveCalls > 10 && stop.abort();
  await expect(study.replay({}, { ...TOP_UP, concurrency: 1, signal: stop.signal, onProgress })).rejects.toThrow(
    'Interrupted',
  );
  expect((await study.replay({}, TOP_UP)).comparisons[0].scope).toBe('as-live');
  const asked = study.server.requests.map(({ json }) => json.query);
  expect(asked.every((query) => query.startsWith('owner'))).toBe(true);
  expect(asked.length).toBeLessThanOrEqual(SIZE + 1);
});

test('it never searches for a question that has resolved, and record warns of them first', async () => {
  const open = ({ questions }) => ({
    questions: questions.map(({ outcome: _, ...question }, at) => ({
      ...question,
      ...(at === 0 && { resolvesAt: '2021-01-01' }),
    })),
  });
  const study = await recorded(STEPS, {}, open);
  await resolve(
    study.recording,
    study.questions.slice(1, 30).map(({ id, outcome }) => ({ id, outcome })),
  );
  const report = await study.replay(open(study), TOP_UP);
  expect(study.server.requests.map(({ json }) => Number(/\d+/.exec(json.query))).sort()).toEqual([
    30, 31, 32, 33, 34, 35, 36, 37, 38, 39,
  ]);
  expect(report.warnings.join()).toContain('left out 30 questions');
  expect(report.comparisons[0]).toMatchObject({ withheld: true, support: { canTopUp: false } });

  study.server.requests.length = 0;
  const told = [];
  const onWarning = (warning) => told.push([warning, study.server.requests.length]);
  await study.record({ ...open(study), recording: study.path('new.db') }, { onWarning });
  expect(told).toEqual([[expect.stringContaining('1 question (q0) resolved'), 0]]);
});

const news = (published) => (id) => [
  { url: `https://news.example/${id}`, title: 'News', text: 'It is settled.', published },
];
const REWORDED = { reworded: { params: { way: 'reworded' } } };

test('later documents are withheld by default', async () => {
  const study = await recorded(REWORDED);
  daysPass(10);
  study.web.extra = news(new Date().toISOString());
  const [contrast] = (await study.replay({}, TOP_UP)).comparisons;
  expect(contrast).toMatchObject({ difference: 0, scope: 'same-documents', support: { limit: 'later' } });
  const kept = await study.replay({ evidence: { ...study.evidence, topUp: { leakage: 'flag' } } });
  expect(kept.comparisons[0].difference).toBeLessThan(-0.1);
  expect(kept.comparisons[0]).toMatchObject({ withheld: true, support: { doubt: 'time' } });
});

test('a lead that undated news could explain is withheld, after 20 recorded searches are asked again', async () => {
  const study = await recorded(REWORDED);
  daysPass(10);
  study.web.extra = news(undefined);
  const [contrast] = (await study.replay({}, TOP_UP)).comparisons;
  expect(contrast.difference).toBeLessThan(-0.1);
  expect(contrast).toMatchObject({ verdict: 'inconclusive', withheld: true, scope: 'same-documents' });
  expect(contrast.support).toMatchObject({ doubt: 'time', drift: { searches: 20, moved: 0, later: 1 } });
  expect(contrast.reasons[0]).toContain('10 days after');
  expect(study.server.requests).toHaveLength(SIZE + 20);
  expect(new Set(study.server.requests.map(({ json }) => json.api_key))).toEqual(new Set(['tvly-a-secret-key-123456']));
  expect(briers(await study.replay({}, { configs: ['base'] }))).toEqual([(await study.compare()).configs[0].brier]);
});

test('a late top-up on a web that has not moved is as live', async () => {
  const study = await recorded();
  daysPass(10);
  const [contrast] = (await study.replay({}, TOP_UP)).comparisons;
  expect(contrast).toMatchObject({ verdict: 'better', scope: 'as-live', support: { drift: { moved: 0, later: 0 } } });
});

test('a search function is asked again too', async () => {
  const asked = [];
  const search = frozenSearch((query) => asked.push(query) && [{ id: query, text: query }], { name: 'notes' });
  const pipeline = async ({ config }) => (await search(config.prompt)) && 0.5;
  const study = plainStudy({
    pipeline,
    questions: questions(1),
    configs: { a: { prompt: 'tides' }, b: { prompt: 'winds' } },
  });
  await study.record();
  daysPass(2);
  await study.replay({}, TOP_UP);
  expect(asked).toEqual(['tides', 'winds', 'tides']);
});

test('a configuration that was recorded weeks after the baseline is not as live', async () => {
  const study = await recorded();
  daysPass(21);
  await study.record({}, { configs: ['steps'] });
  const [contrast] = (await study.replay()).comparisons;
  expect(contrast).toMatchObject({ verdict: 'better', scope: 'same-documents', support: { limit: 'later' } });
});

test.each([{ offline: true }, { stored: true }, { evidence: 'ranked' }])(
  '--top-up is refused with %o',
  async (options) => {
    const study = await multihopStudy({});
    await expect(study.replay({}, { ...TOP_UP, ...options })).rejects.toThrow(/--top-up.*Leave one out/);
  },
);

test('a side that was topped up is not compared with one that the pool answered on the same searches', async () => {
  const study = await recorded({ ...STEPS, twin: { params: { way: 'steps', skill: 0.001 } } });
  await study.replay();
  await study.replay({}, { ...TOP_UP, configs: ['twin'] });
  const asked = { baseline: 'steps', configs: ['steps', 'twin'] };
  expect((await study.replay({}, asked)).comparisons[0]).toMatchObject({
    withheld: true,
    support: { doubt: 'searches' },
  });
  const [alike] = (await study.replay({}, { ...asked, ...TOP_UP })).comparisons;
  expect(alike).toMatchObject({ scope: 'as-live', difference: expect.closeTo(0, 2) });
});

test("check does not let a top-up's gain hide a later loss", async () => {
  const study = await recorded();
  await study.replay();
  await study.replay({}, TOP_UP);
  const configs = { base: {}, steps: { params: { way: 'steps', skill: -0.1 } } };
  expect((await check({ ...study.scenario, configs })).gate.exitCode).toBe(1);
});

test('nor a loss that shows only on what the top-up found, even after a replay', async () => {
  const study = await recorded();
  await study.replay();
  await study.replay({}, TOP_UP);
  const line = async () => (await check(study.scenario)).gate.checks[1];
  expect(await line()).toMatchObject({
    status: 'pass',
    message: expect.stringMatching(/^Without the top-ups.*repeats run/),
  });
  study.code.failsOnBoth = true;
  expect(await line()).toMatchObject({ status: 'fail', message: expect.stringContaining('It regressed') });
  await study.replay();
  expect((await line()).status).toBe('fail');
});

test('openEvidence gives a topped-up query its own documents', async () => {
  const study = await recorded();
  await study.replay({}, TOP_UP);
  const evidence = await openEvidence(study.recording);
  expect(evidence.search('q1', 'ownerq1 birthplaceq1').map(({ title }) => title)).toEqual(['second', 'other']);
  evidence.close();
});

test('late pages on both sides do not hide that only one searched late', async () => {
  const study = await recorded();
  study.web.extra = (id) => [{ url: `${study.server.origin}/${id}/news`, title: 'news', text: 'It is settled' }];
  daysPass(21);
  const configs = { base: { params: { opens: 0 } }, steps: { params: { way: 'steps', opens: 2 } } };
  const [contrast] = (await study.replay({ configs }, TOP_UP)).comparisons;
  expect(contrast).toMatchObject({ withheld: true, scope: 'same-documents', support: { doubt: 'time' } });
});

test('a page that one side got weeks later may have changed', async () => {
  const study = await recorded({ second: { params: { opens: 1, skill: 0.1 } } });
  daysPass(21);
  const [contrast] = (await study.replay({}, TOP_UP)).comparisons;
  expect([contrast.scope, contrast.reasons[0]]).toEqual([
    'same-documents',
    expect.stringMatching(/pages.*may have changed/),
  ]);
});

test('an imported forecast that has an outcome is not searched for', async () => {
  const study = await recorded();
  await exportTraffic(study.recording, { output: study.path('all.jsonl') });
  await importTraffic([study.path('all.jsonl')], { into: study.path('copy.db') });
  await study.replay({ recording: study.path('copy.db') }, TOP_UP);
  expect(study.server.requests).toEqual([]);
});

test('after a partial top-up, compare says that a replay would differ', async () => {
  const study = await recorded();
  await study.replay();
  await study.replay({}, { ...TOP_UP, limit: 5 });
  expect((await study.compare()).warnings.join()).toMatch(/topped up 5 questions .* the run of "steps" was not/);
  await study.replay();
  expect((await study.compare()).warnings).toEqual([]);
});

test('so it does where an older run that was topped up is merged in', async () => {
  const study = await recorded();
  const [branch, merged] = ['branch.db', 'merged.db'].map(study.path);
  copyFileSync(study.recording, branch);
  await study.replay({ recording: branch }, TOP_UP);
  await study.replay();
  await merge([study.recording, branch], { into: merged });
  expect((await compare(merged)).warnings.join()).toMatch(/topped up 40 questions/);
  await study.replay({ recording: merged }, { offline: true });
  expect(await compare(merged)).toMatchObject({
    warnings: [],
    comparisons: [{ scope: 'as-live' }],
  });
});

test.each([
  ['article:published_time', '2999-01-01T00:00:00Z', 'drop', SIZE],
  ['article:modified_time', '2999-01-01', 'drop', SIZE],
  ['article:published_time', '2020-01-01', 'drop', 0],
  ['article:published_time', '2999-01-01', 'flag', 0],
])('a topped-up page whose %s is %s, under %s, is withheld %i times', async (tag, date, leakage, refused) => {
  const study = await recorded({ second: { params: { opens: 1, skill: 0.1 } } });
  study.web.page = `<html><head><meta property="${tag}" content="${date}"></head><body>News</body></html>`;
  const evidence = { ...study.evidence, topUp: { leakage } };
  for (const options of [TOP_UP, { offline: true }]) {
    const { configs, comparisons } = await study.replay({ evidence }, options);
    expect(configs[1].evidence.refused).toBe(refused);
    if (refused) expect(comparisons[0].scope).toBe('same-documents');
  }
});

test("one side's later pages do not hide that the other searched late", async () => {
  const study = await recorded({ steps: { params: { way: 'steps' } } });
  study.web.extra = (id) => [{ url: `${study.server.origin}/${id}/news`, title: 'news', text: 'It is settled' }];
  daysPass(10);
  await study.replay({}, TOP_UP);
  daysPass(30);
  const configs = { base: { params: { opens: 0 } }, ...STEPS };
  const [contrast] = (await study.replay({ configs }, TOP_UP)).comparisons;
  expect(contrast).toMatchObject({ withheld: true, support: { doubt: 'time' } });
});

test('a top-up is not advised where the side that lacks it is a past run', async () => {
  const study = await recorded();
  await study.replay();
  const { comparisons } = await study.replay({}, { ...TOP_UP, against: 'accepted' });
  expect(comparisons).toMatchObject([{ withheld: true, support: { canTopUp: false } }]);
  expect(comparisons[0].reasons[0]).toMatch(/cannot change a past run/);
});
