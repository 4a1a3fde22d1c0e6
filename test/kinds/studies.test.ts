// Every command, on every kind of question, with real servers and a real recording.
import { expect, test } from 'vitest';
import { reportSchema } from '../../src/analysis/report.ts';
import {
  attribute,
  check,
  compare,
  exportTraffic,
  importTraffic,
  merge,
  prune,
  renderPlots,
  renderReport,
  replay,
  resolve,
  score,
  show,
  verify,
} from '../../src/index.ts';
import { answerTo, mixedQuestions, mixedStudy } from '../support/mixed-study.ts';
import { tamper } from '../support/sample-study.ts';
import { reasons, warnings } from '../support/study.ts';

const configs = { weak: { params: { skill: 0.3 } }, strong: { params: { skill: 0.9 } } };
const scoresOf = (report) => report.configs.map(({ scores }) => scores);

test.each([
  ['choice', 'brier', false],
  ['numeric', 'crps', false],
  ['text', 'exact', true],
  ['mixed', 'baseline', true],
])(
  '%s: the better side wins by %s, the recording alone says the same, and the gate holds it',
  async (kind, metric, higher) => {
    const questions =
      kind === 'mixed' ? mixedQuestions(12, ['binary', 'choice', 'numeric']) : mixedQuestions(12, [kind]);
    const made = await mixedStudy({ kind, questions, configs });
    const report = await made.record();
    const [contrast] = reportSchema.parse(JSON.parse(JSON.stringify(report))).comparisons;
    expect(contrast).toMatchObject({ metric, higherIsBetter: higher, verdict: 'better', questions: 12 });
    const [weak, strong] = scoresOf(report);
    expect(contrast.difference).toBeCloseTo(strong[metric] - weak[metric], 12);
    expect(scoresOf(await made.compare())).toEqual(scoresOf(report));
    expect(await verify(made.recording)).toMatchObject({ ok: true });

    expect((await check(made.scenario())).gate.passed).toBe(true);
    const swapped = (name) =>
      check(made.scenario({ configs: { [name]: configs[name === 'weak' ? 'strong' : 'weak'] } }));
    expect((await swapped('weak')).gate.checks).toMatchObject([{ status: 'pass' }]);
    expect((await swapped('strong')).gate.checks).toMatchObject([
      { status: 'fail', message: expect.stringMatching(/It regressed/) },
    ]);
  },
);

test('members, stages and abstentions work for each kind, and no pipeline sees an outcome', async () => {
  const seen = {};
  const review = (input) => {
    seen[input.question.kind] = input;
    return input.members.at(-1);
  };
  const answer = (question, skill, member) => (member === 0 ? { abstain: 'unsure' } : answerTo(question, skill));
  const made = await mixedStudy({ answer, stages: { review }, configs: { base: { members: 3 } } });
  const report = await made.record();
  expect(report.configs[0]).toMatchObject({ valid: true, abstained: 0, questions: 4 });
  expect(seen.choice).toMatchObject({
    probabilities: { red: expect.closeTo(0.485) },
    members: [{ member: 1 }, { member: 2 }],
  });
  expect(seen.numeric.cdf).toHaveLength(201);
  expect(seen.text).toMatchObject({ answer: 'The City 0.', aggregate: 'The City 0.' });
  for (const { question } of Object.values(seen)) expect(question).not.toHaveProperty('outcome');
  expect(report.rows[1].forecasts[0].answer.probabilities.red).toBeCloseTo(0.48);
  expect(report.diagnostics.steps.map(({ step, metric }) => `${step} ${metric}`)).toEqual([
    'members baseline',
    'aggregate baseline',
    'review baseline',
  ]);
  expect(warnings(report)).toMatch(/leave out 1 of 4 questions: "baseline" does not score text questions/);
  expect(scoresOf(await made.replay({}, { stored: true }))).toEqual(scoresOf(report));
  expect(await verify(made.recording)).toMatchObject({ ok: true });
});

test('an abstention scores as no opinion, and a failure under worst as certain and wrong', async () => {
  const silent = await (await mixedStudy({ answer: () => ({ abstain: 'no' }) })).record();
  expect(silent.configs[0].scores).toMatchObject({ baseline: expect.closeTo(0, 9), exact: 0, f1: 0 });
  expect(silent.configs[0].kinds.choice.scores.brier).toBeCloseTo(2 / 3);

  const answer = (question, skill) => (question.kind === 'binary' ? answerTo(question, skill) : null);
  const { kinds } = (await (await mixedStudy({ answer, onFailure: 'worst' })).record()).configs[0];
  expect(kinds).toMatchObject({
    choice: { scores: { brier: 2 } },
    numeric: { scores: { crps: expect.closeTo(0.8) } },
    text: { scores: { f1: 0 } },
  });
});

test('outcomes come later by resolve, and survive export, import, shards, merge and prune', async () => {
  const questions = mixedQuestions(8);
  const made = await mixedStudy({ questions: questions.map(({ outcome: _, ...open }) => open), configs });
  const shards = ['1/2', '2/2'].map((shard, at) => [shard, made.path(`shard-${at}.db`)]);
  for (const [shard, recording] of shards) await made.record({ recording }, { shard });
  await merge(
    shards.map(([, path]) => path),
    { into: made.recording },
  );
  expect(scoresOf(await made.compare())).toEqual([{}, {}]);

  await expect(resolve(made.recording, [{ id: 'q1', outcome: 'gren' }])).rejects.toThrow(/"q1".*Did you mean "green"/);
  const outcomes = questions.map(({ id, outcome }) => ({ id, outcome }));
  expect((await resolve(made.recording, outcomes)).changes).toHaveLength(8);
  expect((await resolve(made.recording, outcomes)).changes).toEqual([]);
  const expected = scoresOf(await (await mixedStudy({ questions, configs })).record());
  expect(scoresOf(await made.compare())).toEqual(expected);

  await merge([made.recording], { into: made.path('copy.db') });
  await prune(made.path('copy.db'), { into: made.path('small.db') });
  expect(scoresOf(await compare(made.path('small.db')))).toEqual(expected);

  await exportTraffic(made.recording, { output: made.path('all.jsonl'), format: 'jsonl', modelCalls: true });
  await importTraffic([made.path('all.jsonl')], { into: made.path('imported.db') });
  const imported = made.scenario({ recording: made.path('imported.db'), questions: undefined });
  expect(scoresOf(await replay(imported, { offline: true }))).toEqual(expected);
});

test.each(['crps', 'f1', 'peer'])('attribution in %s sums to the difference of the comparison', async (metric) => {
  const made = await mixedStudy({
    questions: mixedQuestions(8),
    configs: { weak: configs.weak, strong: { ...configs.strong, members: 2 } },
  });
  await made.record();
  const [{ difference }] = (await made.compare({ metric })).comparisons;
  const attribution = await attribute(made.scenario(), { from: 'weak', to: 'strong', metric });
  expect(attribution.factors[0].share + attribution.factors[1].share).toBeCloseTo(difference, 9);
});

test('every format reports every kind, and the CSV scores again to the same figures', async () => {
  const questions = mixedQuestions(8);
  const made = await mixedStudy({ questions, configs });
  const report = await made.record();
  const [html, md, csv] = await Promise.all(['html', 'md', 'csv'].map((format) => renderReport(report, format)));
  for (const plot of ['PIT histogram', 'interval coverage', 'all options', 'worse']) expect(html).toContain(plot);
  const files = (await renderPlots(report)).map(({ name }) => name).join();
  for (const plot of ['pit-histogram', 'interval-coverage', 'all-options']) expect(files).toContain(`-${plot}.svg`);
  expect(md).toMatch(/Positive is better/);
  expect(md).toMatch(/Scores by kind/);
  for (const text of [md, csv]) expect(text).not.toMatch(/NaN|undefined|\[object/);
  expect(scoresOf(await score(made.write('all.csv', csv), { questions }))).toEqual(
    scoresOf(report).map((scores) =>
      Object.fromEntries(Object.entries(scores).map(([name, value]) => [name, expect.closeTo(value, 9)])),
    ),
  );
  const { forecasts } = await show(made.recording, { question: 'q3' });
  expect(forecasts[1]).toMatchObject({ answer: 'The City 0.', probability: null });
});

test('an answer that was swapped in the file is found by verify', async () => {
  const made = await mixedStudy({ configs });
  await made.record();
  const other =
    "(SELECT answer FROM trial_answers JOIN trials ON trial = id WHERE question = 'q1' ORDER BY id LIMIT 1)";
  tamper(
    made.recording,
    `UPDATE trial_answers SET answer = ${other} WHERE trial IN (SELECT id FROM trials WHERE question = 'q1')`,
    {
      reseal: 'trial_answers',
    },
  );
  expect((await verify(made.recording)).damage).toEqual([expect.stringMatching(/"q1".*but its trials give/)]);
});

test('answers to another kind, or to other options, are never scored', async () => {
  const questions = [{ id: 'q0', text: 'Which?', kind: 'choice', options: ['0', '1'], outcome: '1' }];
  const made = await mixedStudy({ kind: 'binary', questions, answer: () => 0.9 });
  expect((await made.record()).configs[0].scores.brier).toBeCloseTo(0.01);
  const changed = await compare(made.scenario({ kind: 'mixed' }));
  expect(changed).toMatchObject({ trusted: false, configs: [{ scores: {} }] });
  expect(reasons(changed)).toMatch(/another kind/);
});

const WRONG = {
  'options that do not sum to 1': [
    'choice',
    { probabilities: { red: 0.5, green: 0.4, blue: 0.3 } },
    /sum to 1.2. Make them sum to 1/,
  ],
  'a missing option': [
    'choice',
    { probabilities: { red: 0.5, green: 0.5 } },
    /no probability for "blue". Give one for every option/,
  ],
  'a falling CDF': ['numeric', { cdf: [0, 0.6, 0.5, 1] }, /falls from 0.6 to 0.5 at cdf\[2\]. Give the probability/],
  'a probability for text': ['text', 0.5, /0.5 to a text question. Return a string/],
  'text for yes or no': ['binary', 'Paris', /'Paris'.*set kind: 'text'/],
};

test.each(Object.entries(WRONG))(
  '%s names the question and the fix, and the rest are not paid for',
  async (_, [kind, answer, fix]) => {
    const made = await mixedStudy({ kind, questions: mixedQuestions(40, [kind]), answer: () => answer });
    const report = await made.record({}, { concurrency: 2 });
    expect(report.trusted).toBe(false);
    expect(reasons(report)).toMatch(new RegExp(`did not run.*Question q\\d: The pipeline returned .*${fix.source}`));
    expect(made.modelServer.requests.length).toBeLessThanOrEqual(4);
  },
);

test('a few bad answers stop nothing, and trials that were left out are never excused by onFailure', async () => {
  const questions = mixedQuestions(12, ['text']);
  const failing = (bad) =>
    mixedStudy({ kind: 'text', questions, onFailure: 'half', answer: ({ turn }) => (turn < bad ? null : 'x') });
  expect((await (await failing(7)).record({}, { concurrency: 1 })).configs[0]).toMatchObject({
    valid: true,
    failed: 7,
  });
  const made = await failing(9);
  expect((await made.record({}, { concurrency: 1 })).configs[0]).toMatchObject({ valid: false, failed: 12 });
  expect((await made.record({}, { concurrency: 1 })).configs[0]).toMatchObject({ valid: true, failed: 9 });
});

test.each([
  [
    { kind: 'text', configs: { a: { aggregation: 'median' } } },
    /configs.a.aggregation: the rule "median" does not suit text/,
  ],
  [{ kind: 'choice', configs: { a: { calibration: 'platt' } } }, /configs.a.calibration: platt is for yes or no/],
  [{ kind: 'numeric', gate: { metric: 'brier' } }, /gate.metric: "brier" does not score this kind.*crps/],
])('a setting that does not suit the kind is refused before any call: %j', async (settings, message) => {
  const made = await mixedStudy({ questions: mixedQuestions(2, [settings.kind]), ...settings });
  await expect(made.record()).rejects.toThrow(message);
  expect(made.searchServer.requests).toEqual([]);
});
