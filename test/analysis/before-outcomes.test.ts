import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderReport, score } from '../../src/index.ts';
import { compare, runOf } from '../support/runs.ts';

const table = (rows) =>
  rows.flatMap(([a, b, outcome = '', market = ''], at) =>
    Object.entries({ a, b }).map(([config, probability]) => ({
      question_id: `q${at}`,
      config,
      probability,
      outcome,
      market,
    })),
  );
const near = (value) => expect.closeTo(value, 12);

test('open questions show how far the forecasts lie apart, and where, with no verdict', async () => {
  const report = await score(
    table([
      [0.5, 0.6, '', '40%'],
      [0.2, 0.9, '', '0,2'],
      [0.3, 0.3],
    ]),
    { reference: 'market' },
  );
  expect(report.beforeOutcomes.pairs).toMatchObject([
    { config: 'a', against: 'market', questions: 2, distance: near(0.05) },
    { config: 'b', against: 'market', questions: 2, distance: near(0.45) },
    { config: 'b', against: 'a', questions: 3, distance: near(0.8 / 3), reach: [near(-0.72 / 3), near(0.88 / 3)] },
  ]);
  expect(report.beforeOutcomes.disagreements.map(({ question }) => question)).toEqual(['q1', 'q0']);
  expect(report.comparisons[0]).toMatchObject({ verdict: 'inconclusive', withheld: true });
  expect(await renderReport(report, 'md')).toMatch(/3 open questions \\?\(not a verdict/);
  expect((await score(table([[0.5, 0.6, 1]]))).beforeOutcomes).toBeUndefined();
  const spoilt = await score(table([[0.5, 0.6, '', '40']]), { reference: 'market' });
  expect(spoilt.warnings.join()).toMatch(/taken as blank.*market: question "q0" has 40/);
  expect(spoilt.beforeOutcomes.pairs.map(({ against }) => against)).toEqual(['a']);
});

test('the reach is the least and the most that the difference comes to over every way of resolving', async () => {
  const probability = fc.integer({ min: 1, max: 19 }).map((n) => n / 20);
  const reaches = async (open, resolved, metric) => {
    const differences = [];
    for (let way = 0; way < 2 ** open.length; way++) {
      const rows = [...open.map((pair, at) => [...pair, (way >> at) & 1]), [...resolved, 1]];
      differences.push((await score(table(rows), { metric })).comparisons[0].difference);
    }
    const { reach } = (await score(table([...open, [...resolved, 1]]), { metric })).beforeOutcomes.pairs[0];
    expect(reach).toEqual([near(Math.min(...differences)), near(Math.max(...differences))]);
  };
  const pair = fc.tuple(probability, probability);
  const cases = [fc.array(pair, { minLength: 1, maxLength: 3 }), pair, fc.constantFrom('brier', 'log', 'baseline')];
  await fc.assert(fc.asyncProperty(...cases, reaches), { seed: 1, numRuns: 15 });
});

test("a question's occasions cannot resolve in two ways", () => {
  const questions = [
    { id: 'q0', text: 'Question 0?' },
    { id: 'q1', text: 'Question 1?', occasionOf: 'q0' },
  ];
  const runs = [runOf('a', 0.5, { count: 2 }), runOf('b', 0.7, { count: 2 })];
  const cite = (run) => ({ ...run, citations: new Map() });
  const [{ reach }] = compare(runs.map(cite), { questions }).beforeOutcomes.pairs;
  expect(reach).toEqual([near(0.04), near(0.04)]);
});

test('other kinds lie apart by the share of probability that they place differently, or by their text', async () => {
  const questions = [
    { id: 'c', text: 'Which?', kind: 'choice', options: ['x', 'y', 'z'] },
    { id: 't', text: 'Who?', kind: 'text' },
  ];
  const answers = {
    a: [{ probabilities: { x: 0.5, y: 0.3, z: 0.2 } }, 'The Beatles'],
    b: [{ probabilities: { x: 0.2, y: 0.3, z: 0.5 } }, 'beatles'],
  };
  const rows = Object.entries(answers).flatMap(([config, own]) =>
    own.map((answer, at) => ({ question_id: questions[at].id, config, answer })),
  );
  const { beforeOutcomes } = await score(rows, { questions, kind: 'mixed' });
  expect(beforeOutcomes.disagreements).toMatchObject([{ question: 'c', distance: near(0.3) }]);
});
