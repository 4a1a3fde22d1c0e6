import { copyFileSync, readFileSync } from 'node:fs';
import {
  accept,
  attribute,
  check,
  compare,
  exportTraffic,
  importTraffic,
  merge,
  planReplay,
  prune,
  record,
  renderReport,
  replay,
  resolve,
  verify,
} from 'samefacts';
import { expect, test } from 'vitest';
import { judgedStudy, post } from '../support/judged-study.ts';
import { chatReply, loopback } from '../support/loopback.ts';

const scoresOf = (report, name = 'correct') => report.configs.map(({ scores }) => scores[name]);
const TWO_THIRDS = expect.closeTo(2 / 3, 12);

async function replayed(changes = {}) {
  const study = await judgedStudy();
  await record(study.scenario(changes));
  return { ...study, report: await replay(study.scenario(changes)) };
}

test("a judge's calls are recorded and costed apart, and its reasons are in the report", async () => {
  const { report, model, scenario, recording } = await replayed();
  expect(scoresOf(report)).toEqual([TWO_THIRDS, TWO_THIRDS]);
  expect(model.requests).toHaveLength(24);
  expect(report.scorers).toMatchObject([{ modelCalls: { live: 12, replayed: 12 }, cost: { total: 2.4, live: 1.2 } }]);
  expect(report.configs.map(({ modelCalls }) => modelCalls.live + modelCalls.replayed)).toEqual([0, 0]);
  expect(report.rows[0].forecasts[1].reasons).toEqual({ correct: '"It is Nobody." is not it.' });
  expect(await renderReport(report, 'md')).toMatch(/by an unchecked judge.*is not it/s);

  await model.stop();
  for (const again of [
    await replay(scenario(), { offline: true }),
    await compare(scenario()),
    await compare(recording),
  ])
    expect([again.trusted, again.rows]).toEqual([true, report.rows]);
  expect((await check(scenario())).gate.passed).toBe(true);
  expect((await verify(recording)).faults).toBe(0);
});

test('a scorer is told nothing of the configuration, and an answer that two gave is judged once', async () => {
  const seen = [];
  const scorers = { correct: (input) => seen.push({ ...input }) && 1 };
  const { scenario } = await judgedStudy({ size: 1 });
  await record(scenario({ scorers, configs: { a: { model: 'x' }, b: {} }, repeats: 2 }), { configs: ['a', 'b'] });
  const [text, reference] = ['Who is number 0?', 'Ada 0.'];
  const question = { id: 'q0', text, kind: 'text', n: 0, asOf: expect.any(String) };
  expect(seen).toEqual([
    { question, answer: 'Nobody.', outcome: reference, input: text, output: 'Nobody.', expected: reference },
  ]);
});

test('a new or changed scorer scores the stored answers, and no pipeline runs', async () => {
  const { scenario, judge, state, recording } = await replayed();
  state.pipelineCalls = 0;
  const length = { run: ({ answer }) => answer.length, higherIsBetter: false };
  const byLength = await compare(scenario({ scorers: { correct: judge(), length } }), { metric: 'length' });
  expect(byLength.comparisons).toMatchObject([{ difference: 6, verdict: 'worse', higherIsBetter: false }]);
  expect(byLength.comparisons[0].judge).toBeUndefined();

  const strict = scenario({ scorers: { correct: judge('Be strict.') } });
  expect((await compare(strict)).configs[0].reasons.join()).toContain('replay --stored');
  expect((await check(strict, { stored: true })).gate.checks[0].status).toBe('stale');
  expect(await planReplay(strict, { stored: true })).toMatchObject({ needLiveModel: 0, judgements: 24 });
  await replay(strict, { stored: true, configs: ['wordy'] });
  // The baseline has only the old judge's marks, which must not be set against the new one's.
  expect((await compare(recording)).comparisons[0].verdict).toBe('invalid');
  expect(scoresOf(await replay(strict, { stored: true }))).toEqual([TWO_THIRDS, 0]);
  expect((await compare(recording)).comparisons[0]).toMatchObject({ verdict: 'worse', judge: { status: 'no-labels' } });
  expect(state.pipelineCalls).toBe(0);
});

test('a corrected outcome is judged again', async () => {
  const { scenario, recording } = await replayed();
  await resolve(recording, [{ question_id: 'q0', outcome: 'Nobody.' }]);
  expect((await compare(recording)).trusted).toBe(false);
  expect(scoresOf(await replay(scenario(), { stored: true }))).toEqual([0.75, 0.75]);
});

test.each([
  ['an error', (response) => response.writeHead(400).end('no'), 'status 400'],
  ['a reply without a grade', () => chatReply('Hmm.'), 'none of the grades'],
])('%s from the judge is a failure and no zero, and the next replay asks again', async (_, fail, message) => {
  const { scenario, state, model } = await judgedStudy();
  state.override = (answer, response) => answer === 'It is Ada 1.' && fail(response);
  await record(scenario());
  const report = await replay(scenario());
  expect(report).toMatchObject({ trusted: false, comparisons: [{ verdict: 'invalid' }], scorers: [{ failed: 1 }] });
  expect(report.configs[1].reasons.join()).toMatch(new RegExp(`"correct" failed on 1 question \\(q1\\).*${message}`));
  const byExact = await compare(scenario(), { metric: 'exact' });
  expect([scoresOf(byExact), byExact.configs[1].warnings.join()]).toEqual([
    [TWO_THIRDS, undefined],
    expect.stringContaining(message),
  ]);
  expect(scoresOf(await compare(scenario({ onFailure: 'drop' })))).toEqual([7 / 11, 7 / 11]);
  expect((await compare(scenario({ onFailure: 'worst' }))).trusted).toBe(false);

  state.override = undefined;
  expect(scoresOf(await replay(scenario()))).toEqual([TWO_THIRDS, TWO_THIRDS]);
  expect(model.requests).toHaveLength(25);
  expect((await check(scenario())).gate.passed).toBe(true);
});

test.each([Number.NaN, null, undefined, '1', { score: null }, { score: 1, higherIsBetter: false }])(
  '%o is no score',
  async (returned) => {
    const { scenario } = await judgedStudy({ size: 1 });
    const { trusted, configs } = await record(scenario({ scorers: { correct: () => returned } }));
    expect([trusted, configs[0].scores, configs[0].reasons.join()]).toEqual([
      false,
      {},
      expect.stringContaining('"correct" failed'),
    ]);
  },
);

test('a judge that never gives a grade is not paid for every answer, and recovers', async () => {
  const { scenario, state, model } = await judgedStudy({ size: 30 });
  state.override = () => chatReply('Hmm.');
  expect((await record(scenario(), { concurrency: 1 })).configs[0].reasons.join()).toContain('none of the grades');
  expect(model.requests).toHaveLength(20);
  state.override = undefined;
  expect(scoresOf(await record(scenario()))).toEqual([TWO_THIRDS]);
});

test('a scorer that swallows its own failed call has still failed', async () => {
  const { scenario } = await judgedStudy({ size: 2 });
  const down = await loopback((_, response) => response.writeHead(500).end());
  const correct = () => post(`${down.origin}/grade`, {}).catch(() => 0);
  expect((await record(scenario({ scorers: { correct } }))).trusted).toBe(false);
});

test("a scorer's requests to any server are replayed, and are never evidence", async () => {
  const { scenario, recording } = await judgedStudy({ size: 2 });
  const service = await loopback(({ url }) =>
    url.pathname === '/oauth/token' ? { access_token: 'tok-0123456789abcdefghij', token_type: 'bearer' } : 0.25,
  );
  const correct = async ({ outcome }) =>
    (await post(`${service.origin}/oauth/token`, {})) && post(`${service.origin}/grade`, { outcome });
  const before = await record(scenario({ scorers: {}, gate: {} }));
  const after = await record(scenario({ scorers: { correct } }));
  expect(after.recording.evidenceDigest).toBe(before.recording.evidenceDigest);
  await service.stop();
  expect(scoresOf(await compare(scenario({ scorers: { correct } })))).toEqual([0.25]);
  const output = `${recording}.jsonl`;
  await exportTraffic(recording, { output, format: 'jsonl', modelCalls: true });
  const exported = readFileSync(output, 'utf8');
  expect(exported).toMatch(/access_token/);
  expect(exported).not.toContain('0123456789abcdefghij');
});

test('no configuration gains by abstaining, whichever way the scorer points', async () => {
  const pipeline = ({ question: { n }, config }) =>
    config.params.wordy && n > 0 ? { abstain: 'hard' } : 'x'.repeat(n + 1);
  const scorers = {
    correct: ({ answer }) => -answer.length,
    length: { run: ({ answer }) => answer.length, higherIsBetter: false },
  };
  const { report } = await replayed({ pipeline, scorers });
  expect([scoresOf(report), scoresOf(report, 'length')]).toEqual([
    [-6.5, -133 / 12],
    [6.5, 133 / 12],
  ]);
});

test('questions with no reference go by the first scorer; a probability is scored once calibrated and resolved', async () => {
  const questions = [{ id: 'a', text: 'A?', n: 1 }];
  const { report } = await replayed({
    questions,
    gate: {},
    scorers: { size: ({ answer, outcome }) => outcome ?? answer.length },
  });
  expect([report.metric, scoresOf(report, 'size')]).toEqual(['size', [6, 12]]);

  const binary = await replayed({
    kind: 'binary',
    questions: [
      { id: 'a', text: 'A?', outcome: 1 },
      { id: 'b', text: 'B?' },
    ],
    pipeline: () => 0.75,
    configs: { raw: {}, bold: { calibration: { method: 'exponent', exponent: 2 } } },
    scorers: { correct: ({ answer, outcome }) => answer * outcome },
  });
  expect(scoresOf(binary.report)).toEqual([0.75, expect.closeTo(0.9, 12)]);
});

test('the gate holds a configuration to its accepted run by a judge that has changed since', async () => {
  const { scenario, judge } = await replayed();
  const worse = scenario({ configs: { plain: { params: { every: 1 } } }, scorers: { correct: judge('Be strict.') } });
  await replay(worse);
  const [held] = (await check(worse)).gate.checks;
  expect(held).toMatchObject({ status: 'fail', comparison: { difference: expect.closeTo(-2 / 3, 12) } });
  expect(held.message).toContain('unchecked judge');
});

test('a run that `accept` adds has its scores stored too', async () => {
  const { scenario, recording } = await replayed();
  const { configs } = await accept(scenario({ configs: { plain: { members: 3 } } }));
  expect([configs[0].status, scoresOf(await compare(recording))]).toEqual(['accepted', [TWO_THIRDS]]);
});

test('attribution splits a difference in a scorer', async () => {
  const { scenario, judge } = await judgedStudy();
  const study = scenario({
    pipeline: ({ question: { n }, config }) =>
      n < 3 * config.model.length + 6 * config.prompt.length ? `Ada ${n}.` : 'Nobody.',
    configs: { a: {}, b: { model: 'm', prompt: 'p' } },
    scorers: { correct: judge() },
  });
  await record(study);
  const { factors } = await attribute(study, { from: 'a', to: 'b' });
  expect(factors).toMatchObject([
    { factor: 'model', share: 0.25 },
    { factor: 'prompt', share: 0.5 },
  ]);
});

test('shards, merge, prune and export keep all that is needed to score offline', async () => {
  const { scenario, judge, folder, recording, model } = await judgedStudy();
  await record(scenario());
  const strict = (name) => scenario({ scorers: { correct: judge('Be strict.') }, recording: folder.path(name) });
  for (const shard of [1, 2]) {
    copyFileSync(recording, folder.path(`${shard}.db`));
    await replay(strict(`${shard}.db`), { shard: `${shard}/2` });
  }
  expect(model.requests).toHaveLength(12 + 24);
  await model.stop();
  await merge([folder.path('1.db'), folder.path('2.db')], { into: folder.path('merged.db') });
  await prune(folder.path('merged.db'), { into: folder.path('pruned.db') });
  for (const name of ['merged.db', 'pruned.db']) {
    expect(scoresOf(await compare(folder.path(name)))).toEqual([TWO_THIRDS, 0]);
    expect(scoresOf(await compare(strict(name)))).toEqual([TWO_THIRDS, 0]);
    expect((await verify(folder.path(name))).faults).toBe(0);
  }
  await exportTraffic(folder.path('pruned.db'), {
    output: folder.path('all.jsonl'),
    format: 'jsonl',
    modelCalls: true,
  });
  await importTraffic([folder.path('all.jsonl')], { into: folder.path('imported.db') });
  expect(scoresOf(await replay(strict('imported.db'), { offline: true }))).toEqual([TWO_THIRDS, 0]);
});

test.each([
  [{ scorers: { f1: () => 1 } }, '"f1" is a built-in metric'],
  [{ gate: { metric: 'corect' } }, 'Did you mean "correct"?'],
  [{ scorers: { correct: { rubric: 'Right?' } } }, 'either model or ask'],
  [{ scorers: { correct: 'judge.ts' } }, 'give a function'],
  [{ scorers: {}, gate: {}, labels: 'labels.csv' }, 'they correct a scorer, and there is none'],
])('%o is refused before any trial', async (changes, message) => {
  const { scenario, state } = await judgedStudy();
  await expect(record(scenario(changes))).rejects.toThrow(message);
  expect(state.pipelineCalls).toBe(0);
});

test('a scorer that fails on every answer is invalid, and says why, even where failures are dropped', async () => {
  const { scenario } = await judgedStudy();
  const broken = () => {
    throw new Error('No such field.');
  };
  const study = scenario({ scorers: { correct: broken }, onFailure: 'drop' });
  const { trusted, configs } = await record(study);
  expect([trusted, configs[0].reasons.join()]).toEqual([false, expect.stringContaining('No such field.')]);
  expect((await check(study)).gate.exitCode).toBe(3);
});
