import { existsSync } from 'node:fs';
import { compare, importTraffic, replay, verify } from 'samefacts';
import { createForecaster } from 'samefacts/forecaster';
import { expect, test } from 'vitest';
import { latest } from '../../src/history/series.ts';
import { withRecording } from '../../src/store/recording.ts';
import { loopback } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { endpointsAt, FORECAST, modelReply } from './servers.ts';
import { agent, trace } from './trace-fixture.ts';

function study() {
  const { path, write } = workspace();
  const into = path('traces.db');
  let files = 0;
  return {
    into,
    add: (traces, options = {}) =>
      importTraffic(
        traces.map((data) => write(`${++files}.json`, JSON.stringify(data))),
        { into, ...options },
      ),
    read: (config) =>
      withRecording(into, 'read', (recording) => ({
        questions: recording.questions.list(),
        ...recording.runs.load(latest(recording, { config }).id),
      })),
  };
}

const near = (value) => expect.closeTo(value, 9);

test('a trace brings its question, evidence, members, stages and final forecast', async () => {
  const { into, add, read } = study();
  expect(await add([trace({ outcome: 1.0 })])).toMatchObject({
    files: [{ searches: 4, documents: 6 }],
    runs: [{ config: 'pipeline', questions: 1 }],
  });
  const { questions, forecasts, trials } = await read('pipeline');
  expect(questions).toEqual([
    {
      id: expect.stringMatching(/^will-the-harbour-bridge-open-in-\w{6}$/),
      ...{ text: 'Will the harbour bridge open in 2026?', description: 'Any traffic counts.' },
      ...{ asOf: '2026-06-09T14:19:54.000Z', resolvesAt: '2026-12-31', outcome: 1 },
    },
  ]);
  expect(trials.map(({ answer }) => answer)).toEqual([0.2, 0.3, 0.7, near(0.35917), 0.4155]);
  expect(forecasts).toMatchObject([{ aggregate: 0.3631, answer: 0.4155, stages: { length: 2 } }]);

  const { configs, diagnostics, trusted } = await compare(into);
  expect([trusted, configs[0].brier]).toEqual([true, near((1 - 0.4155) ** 2)]);
  expect(diagnostics.debates).toMatchObject([{ replies: 2, gaveWay: 1, gaveWayWithoutEvidence: 0 }]);
  // The third member cites a page that only the others were served.
  expect(diagnostics.support[0]).toMatchObject({ step: 'members', citedUrls: 3, unservedUrls: 1 });
  expect(await verify(into)).toMatchObject({ ok: true });
});

test('its members can be aggregated again, with no pipeline', async () => {
  const { into, add } = study();
  await add([trace({ outcome: 0 }), trace({ text: 'Will the ferry stop?', outcome: 0 })]);
  const configs = {
    mean: { model: 'some-model', members: 3 },
    median: { extends: 'mean', aggregation: 'median' },
  };
  const report = await replay({ recording: into, configs }, { stored: true });
  expect(report).toMatchObject({
    trusted: true,
    configs: [{ brier: near(0.16), questions: 2 }, { brier: near(0.09) }],
  });
});

test('the forecaster can be replayed against its evidence', async () => {
  const { into, add } = study();
  await add([trace({ outcome: 1 })]);
  const model = await loopback((request) =>
    modelReply(
      request,
      request.json.messages.length > 2 ? FORECAST : '{"action": "search", "query": "strike settled"}',
    ),
  );
  const forecaster = createForecaster({ endpoints: endpointsAt(model.origin) });
  const report = await replay({
    pipeline: forecaster.pipeline,
    recording: into,
    configs: { mine: { model: 'small' } },
  });
  expect(report).toMatchObject({ trusted: true, configs: [{ brier: near(0.09), evidence: { pool: 1, missed: 0 } }] });
  expect(model.requests[1].json.messages.at(-1).content).toContain('What settled says');
});

test('a later import adds to the run, and the same trace again adds only its outcome', async () => {
  const { add, read } = study();
  await add([trace()]);
  expect((await add([trace({ text: 'Will the ferry stop?' })])).runs).toEqual([{ config: 'pipeline', questions: 2 }]);
  expect((await add([trace({ outcome: 1 })])).runs).toEqual([]);
  expect((await add([trace({ outcome: 0 })])).warnings).toContainEqual(expect.stringContaining('which stays'));
  expect((await read('pipeline')).questions.map(({ outcome }) => outcome)).toEqual([1, undefined]);
});

test('another model, or a second trace of one question, is another configuration', async () => {
  const { add } = study();
  const { runs } = await add([trace(), trace({ provider: 'other' }), trace({ created_at: '2026-06-10' })]);
  expect(runs.map(({ config }) => config)).toEqual(['pipeline', 'pipeline-2', 'pipeline-3']);
});

test.each([
  ['no probability', agent(null, 'bridge', [], { status: 'failed', failure_reason: 'out of turns' })],
  ['the 0.5 of one that ran out of turns', agent(0.5, 'bridge', [], { rationale: 'Max steps reached' })],
])('an agent with %s is a failure of its own configuration', async (_, failed) => {
  const { into, add } = study();
  const broken = trace({
    text: 'Will the ferry stop?',
    agents: [failed, failed, failed],
    debate: null,
    supervisor: null,
  });
  expect(await add([broken, trace()])).toMatchObject({ runs: [{ config: 'pipeline', questions: 2 }] });
  expect(await compare(into)).toMatchObject({ trusted: false, configs: [{ failed: 1 }] });
});

test('a trace with members and no evidence is read, under --question', async () => {
  const { into, add, read } = study();
  const params = { variant: 'graph', result: { agent_probs: [0.6, 0.4], aggregate: 0.5 } };
  const bare = trace({
    params,
    agents: [],
    aggregation: null,
    debate: null,
    supervisor: null,
    final_probability: 0.48,
  });
  expect((await add([bare], { question: 'bridge' })).warnings).toEqual([expect.stringContaining('It is kept')]);
  const { trials, forecasts } = await read('pipeline-graph');
  expect(trials.map(({ stage, answer }) => [stage, answer])).toEqual([
    [null, 0.6],
    [null, 0.4],
    ['final', 0.48],
  ]);
  expect(forecasts).toMatchObject([{ question: 'bridge', answer: 0.48 }]);
  expect(await verify(into)).toMatchObject({ ok: true });
});

test.each([
  [{ agents: [agent(1.2, 'q', [])] }, /2\.json: agents\[0\]\.p_yes/],
  [{ question: null }, /2\.json: question: this trace is not about one question/],
  [{ created_at: '2026-02-30' }, /2\.json: created_at: there is no such date/],
  [{ agents: [], final_probability: null }, /2\.json: this trace has no agents/],
])('faulty trace %# is refused, and nothing is imported', async (fault, message) => {
  const { into, add } = study();
  await expect(add([trace(), trace(fault)])).rejects.toThrow(message);
  expect(existsSync(into)).toBe(false);
});

test("a debate is known to be one model's only where that model made every call", async () => {
  const sameModel = async (...models) => {
    const { into, add } = study();
    await add([trace({ outcome: 1, llm_calls: models.map((model) => ({ model, messages: [] })) })]);
    return (await compare(into)).diagnostics.debates[0].sameModel;
  };
  expect([await sameModel('a', 'a'), await sameModel('a', 'b'), await sameModel()]).toEqual([1, 0, 0]);
});

test('snippets that were cut for publication get a warning', async () => {
  const results = ['x'.repeat(280), 'Read on'].map((text) => ({ url: 'https://news.test/a', snippet: `${text}…` }));
  const lone = { aggregation: null, debate: null, supervisor: null, final_probability: 0.2 };
  const { warnings } = await study().add([trace({ ...lone, agents: [agent(0.2, 'bridge', results)] })]);
  expect(warnings).toEqual([expect.stringContaining('1 of its 2 snippets were cut short')]);
});
