import { expect, test } from 'vitest';
import { attributionSchema } from '../../src/analysis/attribution/attribution.ts';
import { attribute, planAttribution } from '../../src/commands/attribute.ts';
import { compare } from '../../src/commands/compare.ts';
import { QUESTIONS, recordedStudy } from '../support/gated-study.ts';
import { workspace } from '../support/workspace.ts';

const close = (value) => expect.closeTo(value, 12);
const configs = {
  old: { model: 'small', prompt: 'plain' },
  new: { model: 'big', prompt: 'careful', aggregation: 'median' },
};
const pair = { from: 'old', to: 'new' };

test('planted effects get their shares, and only the missing combinations are paid for', async () => {
  const { scenario, model } = await recordedStudy(configs);
  expect(await planAttribution(scenario(), pair)).toMatchObject({ trials: 80, needLiveModel: 60 });
  expect(model.requests).toHaveLength(20);

  // The losses are 0.16, then 0.09 with the model, 0.04 with the prompt, and 0.01 with both.
  expect(attributionSchema.parse(await attribute(scenario(), pair))).toMatchObject({
    trusted: true,
    difference: close(-0.15),
    factors: [
      { factor: 'model', share: close(-0.05), alone: close(-0.07), interval: [close(-0.05), close(-0.05)] },
      { factor: 'prompt', share: close(-0.1), alone: close(-0.12) },
      { factor: 'aggregation', share: 0, interval: [0, 0] },
    ],
    interaction: { share: close(0.04) },
    modelCalls: { live: 60 },
  });
  expect(model.requests).toHaveLength(80);
  expect(await attribute(scenario(), { ...pair, offline: true })).toMatchObject({
    trusted: true,
    modelCalls: { live: 0 },
  });
  expect((await compare(scenario())).configs.map(({ name }) => name)).toEqual(['old']);
});

test('with one factor, the share and its interval are those of the comparison', async () => {
  const questions = QUESTIONS.map((question, i) => ({
    ...question,
    cluster: `c${i >> 1}`,
    ...(i % 6 === 0 && { outcome: 1 }),
  }));
  const { scenario } = await recordedStudy({ ...configs, new: { ...configs.old, model: 'big' } }, { questions });
  const { factors, interaction, report } = await attribute(scenario(), { ...pair, metric: 'log' });
  const [{ difference, interval }] = report.comparisons;
  expect(interval[1] - interval[0]).toBeGreaterThan(0.01);
  expect([factors, interaction]).toMatchObject([[{ share: close(difference), interval: interval.map(close) }], null]);
});

test('factors that cannot be changed apart get one share', async () => {
  const panel = { model: ['small', 'big'], prompt: 'careful', aggregation: { rule: 'weighted', weights: [1, 3] } };
  const { scenario } = await recordedStudy({ ...configs, new: panel });
  const { factors } = await attribute(scenario(), pair);
  expect(factors.map(({ factor }) => factor)).toEqual(['model+members+aggregation', 'prompt']);
});

test('a stale combination, or a factor that the pipeline ignores, leaves no shares', async () => {
  const { scenario } = await recordedStudy(configs);
  const { pipeline } = scenario();
  const deaf = scenario({ pipeline: (input) => pipeline({ ...input, config: { ...input.config, model: 'small' } }) });
  const untrusted = (reason) => ({
    trusted: false,
    difference: null,
    factors: Array(3).fill({ share: null }),
    reasons: expect.arrayContaining([expect.stringMatching(reason)]),
  });
  expect(await attribute(scenario(), { ...pair, offline: true })).toMatchObject(untrusted(/stale/));
  expect(await attribute(deaf, pair)).toMatchObject(untrusted(/model never reached/));
  await expect(attribute(scenario(), { from: 'old', to: 'old' })).rejects.toThrow(/nothing to attribute/);
  await expect(attribute(scenario(), { from: 'old', to: 'nwe' })).rejects.toThrow(/Did you mean "new"/);
});

test('the command prints the contract', async () => {
  const { run } = workspace({
    's.mjs': `export default {
      questions: ${JSON.stringify(QUESTIONS)}, recording: 'r.db', allowSilentTrials: true,
      pipeline: ({ question, config }) => (Number(question.id.slice(1)) % 2 ? 0.6 : 0.4 - config.params.lean),
      configs: { a: { params: { lean: 0 } }, b: { params: { lean: 0.1 }, calibration: { method: 'exponent', exponent: 2 } } },
    };`,
  });
  await run(['record', 's.mjs']);
  const result = await run(['attribute', 's.mjs', 'a', 'b', '--json']);
  const { difference, factors } = attributionSchema.strict().parse(result.json());
  expect([result.code, factors.map(({ factor }) => factor)]).toEqual([0, ['params', 'calibration']]);
  expect(factors[0].share + factors[1].share).toEqual(close(difference));
});

test("a fitted calibration's share, and a lead without upsets, come with a warning", async () => {
  const { scenario } = await recordedStudy({
    plain: { model: 'big', prompt: 'careful' },
    fitted: { extends: 'plain', calibration: 'exponent' },
  });
  const { warnings } = await attribute(scenario(), { from: 'plain', to: 'fitted' });
  expect(warnings.join('\n')).toMatch(/calibration's share has too narrow an interval/);
  expect(warnings.join('\n')).toMatch(/Too few upsets/);
});
