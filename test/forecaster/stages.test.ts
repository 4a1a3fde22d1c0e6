import { expect, test } from 'vitest';
import { scripted } from './servers.ts';

const argue = (probability) => JSON.stringify({ argument: `I say ${probability}.`, probability });
const plan = (...queries) => JSON.stringify({ disagreements: ['the permit'], queries });
const rule = (probability, confidence) => JSON.stringify({ probability, confidence, rationale: 'Checked.' });

test('a debate runs three rounds without searching, and blends the last midpoint in', async () => {
  const { debate, model, search, told } = await scripted([0.9, 0.1, 0.8, 0.2, 0.6, 0.4].map(argue));
  expect(await debate()).toMatchObject({ probability: expect.closeTo(0.29, 12), details: { agreed: false } });
  expect([model.requests.length, search.requests.length]).toEqual([6, 0]);
  expect(told(1)).toMatch(/No permit yet.*I say 0\.9/s);
  expect(told(2)).toContain('I say 0.1');
});

test('it ends once the sides differ by under 0.05, and not at 0.05', async () => {
  const { debate } = await scripted([0.35, 0.3, 0.34, 0.3].map(argue));
  const { details } = await debate();
  expect(details).toMatchObject({ agreed: true, debate: { length: 4 } });
});

test('each side can have its own model, and one model on both can be refused', async () => {
  const { debate, model } = await scripted([argue(0.5)]);
  await expect(debate({ params: { sameModel: 'refuse' } })).rejects.toThrow('Both sides of the debate are small');
  await expect(debate({ params: { sameModel: 'refuse', sides: { against: 'openai:small' } } })).rejects.toThrow(
    'Both sides',
  );
  await debate({ prompt: 'Be fierce.', params: { sameModel: 'refuse', sides: { against: 'anthropic:large' } } });
  expect(model.requests.map(({ url, json }) => [url.pathname, json.model])).toEqual([
    ['/v1/chat/completions', 'small'],
    ['/v1/messages', 'large'],
  ]);
  expect(model.requests[1].json.system).toMatch(/^Be fierce\..*You argue against/s);
});

test('a stage asks once more after an unusable reply, and then fails', async () => {
  expect(await (await scripted(['', argue(0.2)])).debate()).toMatchObject({ probability: expect.closeTo(0.2, 12) });
  await expect((await scripted([argue(0.5), 'I yield.'])).debate()).rejects.toThrow('no usable reply in two tries');
  await expect((await scripted([plan(), rule(0.5, 'total')])).supervise()).rejects.toThrow('"confidence"');
});

test.each([
  ['High', 0.7, 0.7],
  ['medium', 0.7, 0.4],
  ['low', 0.7, 0.2],
  ['high', 1, 0.99],
  ['high', 0, 0.01],
])('a supervisor with %s confidence in %d moves 0.2 to %d', async (confidence, probability, expected) => {
  const { supervise } = await scripted([plan(), rule(probability, confidence)]);
  expect((await supervise()).probability).toBeCloseTo(expected, 12);
});

test('the supervisor reads the results of at most three searches', async () => {
  const { supervise, search, told } = await scripted([plan(...'wxyz'), rule(0.5, 'low')]);
  expect((await supervise()).details).toMatchObject({ disagreements: ['the permit'], queries: [...'wxy'] });
  expect(search.requests).toHaveLength(3);
  expect(told(1)).toContain('Report a on the mill.');
});
