import { expect, test } from 'vitest';
import { verify } from '../../src/index.ts';
import { probabilities, trialsIn } from '../support/command.ts';
import { questions, reasons, study } from '../support/study.ts';

const RESULTS = [
  0.1,
  { probability: 0.3, confidence: 0.9 },
  { abstain: 'unsure' },
  { probability: 0.95, rationale: 'sure' },
];
const RULES = {
  mean: 'mean',
  median: 'median',
  weighted: { rule: 'weighted', weights: [1, 2, 3, 5] },
  last: { rule: 'single', member: 3 },
  neyman: { rule: 'neyman', correlation: 0.3 },
  own: (all) => Math.min(...all),
};
const configsOf = (members) =>
  Object.fromEntries(Object.entries(RULES).map(([name, aggregation]) => [name, { members, aggregation }]));
const silent = (scenario) => study({ allowSilentTrials: true, ...scenario });

test.each([
  ['one trial', 1, () => ({ members: RESULTS })],
  ['two trials', 2, ({ member }) => ({ members: RESULTS.slice(2 * member, 2 * member + 2) })],
])(
  'members returned by %s are aggregated as separate ones are, also from the stored trials',
  async (_, trials, pipeline) => {
    const apart = silent({ pipeline: ({ member }) => RESULTS[member], configs: configsOf(4) });
    const separate = await apart.record().then(() => apart.replay());
    const configs = configsOf(trials);
    // These two count the members, so with several trials they are checked against those.
    if (trials > 1) for (const name of ['weighted', 'last']) delete configs[name];
    const trip = silent({ pipeline, configs });
    await trip.record({ configs: { mean: configs.mean } });
    const report = await trip.replay({}, { stored: true });
    expect(Object.keys(probabilities(report))).toEqual(Object.keys(configs));
    expect(probabilities(separate)).toMatchObject(probabilities(report));
    expect(probabilities(report).median).toEqual([0.3]);
    expect((await verify(trip.recording)).damage).toEqual([]);
  },
);

test('a stage and the diagnostics see each member', async () => {
  const pipeline = ({ question }) => ({ members: [0.1, 0.2].map((step) => step * Number(question.id.slice(1))) });
  const stages = { second: ({ members }) => members.find(({ member }) => member === 1).probability };
  const report = await silent({
    pipeline,
    stages,
    questions: questions(4),
    configs: { base: { stages: { second: true } } },
  }).record();
  expect(probabilities(report).base).toEqual([0.2, 0.4, expect.closeTo(0.6), 0.8]);
  expect(report.diagnostics.members).toMatchObject([{ members: 2, correlation: expect.closeTo(1) }]);
});

test('members of another kind of question are pooled by its rule', async () => {
  const asked = [{ id: 'q', text: 'Who?', options: ['a', 'b'], outcome: 'a' }];
  const members = [0.2, 0.6].map((a) => ({ probabilities: { a, b: 1 - a } }));
  const { rows } = await silent({ kind: 'choice', questions: asked, pipeline: () => ({ members }) }).record();
  expect(rows[0].forecasts[0].answer.probabilities.a).toBeCloseTo(0.4);
});

test.each([
  [{ members: [] }, { status: 'failed', reason: expect.stringMatching(/a list of 1 to 1000/) }],
  [{ members: [0.5, 7] }, { status: 'failed', reason: expect.stringMatching(/as its member 1 7\. Return a number/) }],
  [{ members: [{ abstain: 'unsure' }] }, { status: 'abstained', reason: 'unsure' }],
  [
    { probability: 0.9, members: ['ann', 'bob'] },
    { status: 'ok', answer: 0.9 },
  ],
])('the result %j', async (result, expected) => {
  const trip = silent({ pipeline: () => result });
  await trip.record();
  expect(await trialsIn(trip)).toMatchObject([expected]);
});

test('weights must match what was returned, and a stage must give one answer', async () => {
  const pipeline = () => ({ members: [0.2, 0.4] });
  await expect(silent({ pipeline, configs: { base: { aggregation: RULES.weighted } } }).record()).rejects.toThrow(
    /4 weights for 2 members/,
  );
  const staged = await silent({
    pipeline,
    stages: { again: pipeline },
    configs: { base: { stages: { again: true } } },
  }).record();
  expect(reasons(staged)).toMatch(/"again" returned members/);
});
