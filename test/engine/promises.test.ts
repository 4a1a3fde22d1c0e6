import { expect, test } from 'vitest';
import { planReplay } from '../../src/index.ts';
import { questions, reasons, services, study, warnings } from '../support/study.ts';

async function agent(scenario = {}) {
  const { search, chat, evidence, ...servers } = await services();
  const pipeline = async ({ question, config }) => {
    const results = await search(question.text);
    return chat(results.map(({ content }) => content).join(), {
      model: config.model || 'small',
      system: config.prompt,
    });
  };
  const base = { pipeline, evidence, questions: questions(4), ...scenario };
  return { ...study(base), ...servers, base, chat, calls: () => servers.modelServer.requests.length };
}

const trialsOf = (sql, run) =>
  sql(
    `SELECT question, repeat, member, probability FROM trials JOIN run_trials ON trial = id WHERE run = ${run} ORDER BY 1, 2, 3`,
  );

test('a replay reproduces every trial with the sources gone, and repeats and members stay distinct', async () => {
  const { record, replay, sql, searchServer, modelServer, calls, base } = await agent({
    repeats: 3,
    configs: { base: { members: 2 } },
  });
  let seen = [];
  const pipeline = async (trial) => {
    const probability = await base.pipeline(trial);
    seen.push({ question: trial.question.id, repeat: trial.repeat, member: trial.member, probability });
    return probability;
  };
  await record({ pipeline });
  await Promise.all([searchServer.stop(), modelServer.stop()]);
  for (const concurrency of [1, 32]) {
    seen = [];
    await replay({ pipeline }, { concurrency });
    expect(seen).toEqual(expect.arrayContaining(trialsOf(sql, 1)));
  }

  expect([calls(), searchServer.requests.length]).toEqual([24, 4]);
  expect(new Set(trialsOf(sql, 1).map(({ probability }) => probability)).size).toBe(24);
});

test('a change of aggregation costs no call and no trial, and a changed system prompt reuses none', async () => {
  const configs = {
    base: { members: 3, prompt: 'A' },
    max: { extends: 'base', aggregation: (ps) => Math.max(...ps) },
    other: { extends: 'base', prompt: 'B' },
  };
  const { record, replay, sql, calls } = await agent({ configs });
  await record();
  const report = await replay();

  expect(report.configs.map(({ modelCalls }) => [modelCalls.live, modelCalls.replayed])).toEqual([
    [0, 12],
    [0, 12],
    [12, 0],
  ]);
  expect(report.comparisons.map(({ changed }) => changed)).toEqual([['aggregation'], ['prompt']]);
  expect([calls(), sql('SELECT count(*) AS n FROM trials')[0].n]).toEqual([24, 36]);
});

test("a trial's identical model calls are separate samples, and each caller gets its own again", async () => {
  const { record, replay, chat, calls } = await agent({ questions: questions(1) });
  const samples = [];
  const pipeline = async () => samples.push(await Promise.all([chat('same'), chat('same'), chat('same')])) * 0;
  await record({ pipeline });
  await replay({ pipeline });
  expect([calls(), new Set(samples[0]).size]).toEqual([3, 3]);
  expect(samples.at(-1)).toEqual(samples[0]);
});

test('--fresh draws new samples and keeps the old; --dry-run counts them first and changes nothing', async () => {
  const { record, replay, sql, calls, base, recording } = await agent({
    configs: { base: {}, other: { prompt: 'B' } },
  });
  await record();
  expect(await planReplay({ ...base, recording })).toMatchObject({ trials: 8, needLiveModel: 4 });
  expect(await planReplay({ ...base, recording }, { fresh: true })).toMatchObject({ needLiveModel: 8 });
  expect([calls(), sql('SELECT id FROM runs').length]).toEqual([4, 1]);

  await replay({}, { fresh: true });
  await replay();
  expect(sql("SELECT sample, count(*) AS n FROM exchanges WHERE kind = 'model' GROUP BY 1")).toEqual([
    { sample: '0/0/0', n: 4 },
    { sample: '1/0/0', n: 8 },
  ]);
});

test('a pipeline sees no outcome, name or aggregation, and cannot alter what another trial sees', async () => {
  const inputs = [];
  const pipeline = (input) => {
    inputs.push(structuredClone(input));
    input.config.params.nested.spoiled = true;
    input.question.text = 'spoiled';
    return 0.5;
  };
  const configs = { secret: { model: ['a', 'b'], prompt: 'P', params: { nested: {} }, aggregation: 'median' } };
  const asked = [{ id: 'q', text: 'Q?', asOf: '2026-01-01', topic: 'rates', outcome: 1 }];
  await study({ pipeline, configs, questions: asked, allowSilentTrials: true }).record({}, { concurrency: 1 });

  const question = { id: 'q', text: 'Q?', asOf: '2026-01-01', topic: 'rates' };
  expect(inputs.slice(0, 2)).toEqual(
    ['a', 'b'].map((model, member) => ({
      question,
      config: { model, prompt: 'P', params: { nested: {} } },
      member,
      repeat: 0,
    })),
  );
});

test('failed and abstained questions are counted, and failing wins nothing', async () => {
  const pipeline = ({ question, config }) => {
    if (question.id !== 'q1') return 0.5;
    if (config.prompt === 'fails') throw new Error('too hard');
    return config.prompt === 'abstains' ? { abstain: 'too hard' } : 0.99;
  };
  const configs = { base: {}, fails: { prompt: 'fails' }, abstains: { prompt: 'abstains' } };
  const { record, replay } = study({ pipeline, configs, questions: questions(4), allowSilentTrials: true });
  await record();
  const report = await replay();

  expect(report.configs.slice(1)).toMatchObject([
    { failed: 1, valid: false },
    { abstained: 1, questions: 4, brier: 0.25 },
  ]);
  expect(report.comparisons[0].verdict).toBe('invalid');
  expect(reasons(report)).toMatch(/Question q1: The pipeline threw: too hard \(.*promises\.test\.ts:\d+\)/);
});

test('a model that never reached the pipeline is invalid, not equivalent', async () => {
  const { record, replay, chat } = await agent({ configs: { base: { model: 'small' }, big: { model: 'big' } } });
  const pipeline = () => chat('the model is hard-wired');
  await record({ pipeline });
  expect(await replay({ pipeline })).toMatchObject({ trusted: false, comparisons: [{ verdict: 'invalid' }] });
});

test('record names a pipeline that will not reproduce', async () => {
  const { record, chat } = await agent();
  expect(warnings(await record({ pipeline: () => chat('x').then(Math.random) }))).toContain('Math.random');
});

test('the concurrency limit holds, and is 8 by default', async () => {
  let [running, most] = [0, 0];
  const pipeline = async () => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 5));
    return running-- * 0;
  };
  const { record, replay } = study({
    pipeline,
    questions: questions(10),
    configs: { base: { members: 3 } },
    allowSilentTrials: true,
  });
  await record();
  expect(most).toBe(8);
  most = 0;
  await replay({}, { concurrency: 2 });
  expect(most).toBe(2);
});

test('stages see the members and the aggregate, and their calls are served like a trial', async () => {
  const { record, replay, chat, sql, calls } = await agent({ questions: questions(1) });
  const review = async ({ members, aggregate, config }) =>
    (aggregate + (await chat(`${config.prompt} ${members.length}`))) / 2;
  const scenario = {
    stages: { review },
    configs: {
      plain: { members: 2, stages: { review: false } },
      reviewed: { members: 2, stages: { review: { prompt: 'Check' } } },
    },
  };
  await record(scenario);
  const report = await replay(scenario);
  const again = await replay(scenario, { offline: true });

  const [plain, reviewed] = [2, 3].map(
    (run) => sql(`SELECT aggregate, probability FROM forecasts WHERE run = ${run}`)[0],
  );
  expect([calls(), report.comparisons[0].changed]).toEqual([3, ['stages']]);
  expect(reviewed).toEqual({ aggregate: plain.probability, probability: (plain.probability + 0.79) / 2 });
  expect(again.rows[0].forecasts[1].probability).toBe(reviewed.probability);
});

test('--stored aggregates again with no pipeline, and is stale for a prompt that was never run', async () => {
  const { record, replay } = await agent({
    configs: { base: { members: 3 }, median: { extends: 'base', aggregation: 'median' } },
  });
  await record();
  const executed = await replay();
  const stored = await replay({ pipeline: undefined }, { stored: true });
  expect(stored.comparisons).toEqual(executed.comparisons);
  expect(reasons(await replay({ configs: { base: { members: 3, prompt: 'new' } } }, { stored: true }))).toContain(
    'No stored run',
  );
});

test('runs that saw different evidence are not compared', async () => {
  const { search, evidence } = await services();
  const pipeline = ({ config }) => search(config.prompt).then(() => config.prompt.length / 10);
  const { record, replay, compare } = study({
    pipeline,
    evidence,
    configs: { a: { prompt: 'a' }, b: { prompt: 'bb' } },
  });
  await record();
  await record({}, { configs: ['b'] });
  expect((await compare()).comparisons[0].verdict).toBe('invalid');
  await replay();
  expect((await compare()).trusted).toBe(true);
});

test('a configuration left behind by --fresh is stale, and is told why', async () => {
  const { record, replay } = await agent({ configs: { base: {}, other: { prompt: 'B' } } });
  await record();
  await replay({}, { fresh: true, configs: ['other'] });
  expect(reasons(await replay({}, { offline: true }))).toContain('only before `--fresh`');
});

test('a shard that gets no question is no failure', async () => {
  const { record } = await agent({ questions: questions(1) });
  expect((await record({}, { shard: '2/2' })).trusted).toBe(true);
});
