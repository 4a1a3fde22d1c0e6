import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { chooseQuestions } from '../../src/history/question-choice.ts';
import { accept, attribute, check, listRuns, merge, planReplay, renderReport, verify } from '../../src/index.ts';
import { chatReply } from '../support/loopback.ts';
import { questions, services, study, warnings } from '../support/study.ts';

/** Every reply counts 100 tokens in and 10 out, so a call to `small` costs 0.2, and one to `large` 2. */
const prices = { small: { input: 1000, output: 10_000 }, large: { input: 10_000, output: 100_000 } };
const base = { model: 'small', prompt: 'Be brief.' };
const edited = { configs: { base: { ...base, prompt: 'Be exact.' } } };
const asked = ({ rows }) => rows.map(({ question }) => question);

async function pricedStudy(hooks = {}, more = {}) {
  const api = await services(hooks);
  const pipeline = async ({ question, config }) => {
    await api.search(question.text);
    return api.chat(question.text, { model: config.model, system: config.prompt });
  };
  const scenario = { pipeline, prices, evidence: api.evidence, questions: questions(8), configs: { base }, ...more };
  const own = study(scenario);
  const calls = () => api.modelServer.requests.length;
  return { ...own, api, calls, scenario: (changes = {}) => ({ ...scenario, recording: own.recording, ...changes }) };
}

test('a limit takes the same questions in any order, holds every smaller one, and visits each cluster', () => {
  const all = questions(40).map((question, at) => ({ ...question, cluster: at < 36 ? 'crowd' : `c${at}` }));
  const ids = (from, limit) => chooseQuestions(from, { limit }).questions.map(({ id }) => id);
  expect(ids(all.toReversed(), 7).sort()).toEqual(ids(all, 7).sort());
  expect(ids(all, 8)).toEqual(expect.arrayContaining(ids(all, 7)));
  expect(ids(all, 5)).toEqual(expect.arrayContaining(['q37', 'q38', 'q39', 'q40']));
  expect(chooseQuestions(all, { limit: 40 }).shard).toBeNull();
});

test('a partial recording is not accepted, dates no other question, and is reused by the whole', async () => {
  const own = await pricedStudy();
  const tried = await own.record({}, { limit: 3 });
  expect(own.calls()).toBe(3);
  expect(warnings(tried)).toContain('A partial run, on 3 questions');
  expect(own.sql('SELECT * FROM acceptances')).toEqual([]);
  expect(
    own
      .sql('SELECT id FROM questions')
      .map(({ id }) => id)
      .sort(),
  ).toEqual(asked(tried));
  expect(asked(await own.replay({}, { limit: 3, offline: true }))).toEqual(asked(tried));
  expect(asked(await own.compare())).toEqual(asked(tried));

  const whole = await own.record();
  expect([own.calls(), own.api.searchServer.requests.length]).toEqual([8, 8]);
  expect(own.sql('SELECT run FROM acceptances')).toEqual([{ run: whole.configs[0].run }]);
});

test('a partial run displaces no whole one: in compare, runs, check, --stored or a merge', async () => {
  const own = await pricedStudy();
  const [whole] = (await own.record()).configs;
  const configs = { ...edited.configs, other: { ...base, prompt: 'Be bold.' } };
  const tried = await own.replay({ configs }, { questions: ['q2', 'q5'] });
  expect(asked(tried)).toEqual(['q2', 'q5']);
  await own.replay({}, { limit: 2 });

  expect((await own.compare()).configs).toMatchObject([{ run: whole.run, questions: 8, warnings: [] }]);
  const { runs } = await listRuns(own.recording);
  expect(runs.filter(({ accepted }) => accepted)).toMatchObject([{ id: whole.run, newest: true }]);
  expect((await check(own.scenario(), { stored: true })).gate.exitCode).toBe(0);
  // Asked for, it is compared on its own questions, and the whole run's score and cost are of those too.
  const beside = await own.compare({ configs: ['base', 'other'] });
  expect(beside.configs.map(({ questions }) => questions)).toEqual([2, 2]);
  expect(beside.configs[0].cost.total).toBeCloseTo(0.4);

  const into = own.path('merged.db');
  expect(await merge([own.recording], { into })).toMatchObject({ joined: [], added: { runs: runs.length } });
  expect((await verify(into)).faults).toBe(0);
  const before = own.calls();
  await own.replay(edited);
  expect(own.calls() - before).toBe(6);
});

test('check and attribute take a sample; accept, --fresh and an unknown id are refused', async () => {
  const own = await pricedStudy();
  await expect(own.record({}, { questions: ['q11'] })).rejects.toThrow('"q11" is not among the questions to run');
  await expect(own.record({}, { limit: 0 })).rejects.toThrow('limit: give a whole number');
  expect(existsSync(own.recording)).toBe(false);
  await own.record();
  const { gate } = await check(own.scenario(), { limit: 3 });
  expect(gate.checks).toMatchObject([{ status: 'pass', message: 'Identical on 3 questions.' }]);
  const two = own.scenario({ configs: { base, other: { model: 'large', prompt: 'Be bold.' } } });
  expect((await attribute(two, { from: 'base', to: 'other', limit: 3 })).questions).toBe(3);
  expect(own.calls()).toBe(8 + 3 * 3);
  await expect(accept(own.scenario(), { limit: 3 })).rejects.toThrow('A partial run is never accepted');
  await expect(own.replay({}, { limit: 3, fresh: true })).rejects.toThrow('Leave out --fresh');
});

test("a partial day of a cumulative study leaves its questions for the day's whole run", async () => {
  const listed = questions(4).map((question, at) => ({ ...question, asOf: `2026-01-0${at + 1}` }));
  const own = await pricedStudy({}, { cumulative: true, questions: listed });
  await own.record({}, { limit: 2 });
  expect((await own.record()).today.questions).toBe(4);
  expect(own.calls()).toBe(4);
  expect((await own.compare()).configs[0].questions).toBe(4);
});

test('a cap is never passed, counts a judge, exits 3, and the same call resumes without paying twice', async () => {
  const own = await pricedStudy();
  const scorers = { judged: ({ question }) => own.api.chat(`Judge ${question.id}`) };
  const spent = [];
  let report;
  while (!report && spent.length < 10) {
    const before = own.calls();
    report = await own.record({ scorers }, { maxCost: 1.1 }).catch((error) => {
      expect(error).toMatchObject({ name: 'BudgetError', exitCode: 3, message: expect.stringContaining('resume') });
    });
    spent.push(own.calls() - before);
  }
  expect(spent).toEqual([5, 5, 5, 1]);
  expect(report.trusted).toBe(true);
  expect(report.guards).toBeUndefined();
  expect((await own.replay({ scorers }, { maxCost: 0 })).trusted).toBe(true);
});

test('a cap that cannot be kept is refused before the call that would break it', async () => {
  const own = await pricedStudy({
    model: ({ json }) => (json.model === 'large' ? { ...chatReply(0.5), usage: undefined } : undefined),
  });
  const capped = (changes) => own.record(changes, { maxCost: 100 });
  await expect(capped({ prices: {} })).rejects.toThrow('no price for "small"');
  await expect(
    capped({ scorers: { ok: { model: 'judge', rubric: 'Right?', baseUrl: own.api.modelServer.origin } } }),
  ).rejects.toThrow('no price for "judge"');
  expect(existsSync(own.recording)).toBe(false);
  const hidden = () => own.api.chat('Well?', { model: 'unlisted' }).catch(() => 0.5);
  await expect(capped({ pipeline: hidden })).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining('"unlisted"'),
  });
  expect(own.calls()).toBe(0);
  await expect(capped({ configs: { base: { model: 'large' } } })).rejects.toThrow('gave no token counts');
  expect(own.calls()).toBe(1);
});

test('a dry run estimates what the replay then pays, for another model too, and guesses at no price', async () => {
  const own = await pricedStudy();
  const scorers = { judged: ({ question, answer }) => own.api.chat(`Judge ${question.id}: ${answer}`) };
  await own.record({ scorers });
  const configs = { base, big: { ...base, model: 'large' } };
  const plan = await planReplay(own.scenario({ configs, scorers }), { limit: 4 });
  expect(own.calls()).toBe(16);
  expect(plan.cost).toBeCloseTo(4 * 2 + 4 * 0.2);
  const paid = await own.replay({ configs, scorers }, { limit: 4 });
  expect(paid.configs[1].cost.live + paid.scorers[0].cost.live).toBeCloseTo(plan.cost);
  expect((await planReplay(own.scenario({ configs, prices: { small: prices.small } }))).cost).toBeNull();
  expect((await planReplay(own.scenario({ prices: {} }))).cost).toBe(0);
});

test('a replay shows the latency that was recorded, in which calls made at once count once', async () => {
  const own = await pricedStudy({ model: () => sleep(40) });
  const { chat } = own.api;
  const pipeline = () => Promise.all([chat('a'), chat('b')]).then(() => chat('c'));
  const changes = { pipeline, questions: questions(1), clock: 'recorded', allowSilentTrials: true };
  const [{ latency }] = (await own.record(changes)).configs;
  const [a, b, c] = own
    .sql("SELECT duration_ms FROM exchanges WHERE kind = 'model' ORDER BY id")
    .map((row) => row.duration_ms);
  // Each time is rounded to a millisecond.
  expect(latency.median * 1000).toBeGreaterThanOrEqual(Math.max(a, b) + c - 2);
  expect(latency.median * 1000).toBeLessThan(a + b + c);
  await own.api.modelServer.stop();
  const report = await own.replay(changes, { offline: true });
  expect(report.configs[0].latency).toEqual(latency);
  for (const format of ['md', 'html']) expect(await renderReport(report, format)).toMatch(/Brier.*cost.*latency/s);
});
