import { describe, expect, test } from 'vitest';
import { ARTICLES, FORECAST, SEARCH, scripted } from './servers.ts';

describe.each(['openai:small', 'anthropic:small'])('through the SDK of %s', (model) => {
  test.each([
    ['bare', FORECAST],
    ['fenced', `\`\`\`json\n${FORECAST}\n\`\`\``],
    [
      'chatty',
      `Sure! Given {the "facts}, I might say {"action": "abstain", "reason": "x"}, but:\n${FORECAST}\nOK {"a": 1}?`,
    ],
    ['after thinking aloud', `<think>{"action": "search"</think>${FORECAST}`],
  ])('a %s reply is accepted', async (_, reply) => {
    const { research } = await scripted([SEARCH, reply]);
    expect(await research({ model })).toMatchObject({
      probability: 0.7,
      confidence: 0.6,
      details: { turns: 2, faults: [] },
    });
  });

  test.each([
    ['truncated', { text: FORECAST, ending: 'truncated' }, 'cut off'],
    ['empty', '', 'was empty'],
  ])('a %s reply costs a turn; nothing but those fails the trial', async (_, reply, fault) => {
    const once = await scripted([SEARCH, reply, FORECAST]);
    expect(await once.research({ model })).toMatchObject({ probability: 0.7, details: { turns: 3 } });
    expect(once.told(2)).toContain(fault);
    expect(once.model.requests[2].json.messages.map(({ content }) => content)).not.toContain('');

    const always = await scripted([reply]);
    await expect(always.research({ model })).rejects.toThrow(new RegExp(`in 6 turns: .*${fault}`));
    expect(always.model.requests).toHaveLength(6);
  });

  test('a 429 is tried twice more without costing a turn, and then fails the trial', async () => {
    const twice = await scripted([SEARCH, { status: 429 }, { status: 429 }, FORECAST]);
    expect(await twice.research({ model })).toMatchObject({ probability: 0.7, details: { turns: 2 } });

    const always = await scripted([{ status: 429 }]);
    await expect(always.research({ model })).rejects.toThrow(/small failed: 429.*not now/);
    expect(always.model.requests).toHaveLength(3);
  });

  test('a refusal fails the trial at once', async () => {
    const refusing = await scripted([{ text: '', ending: 'refused' }]);
    await expect(refusing.research({ model })).rejects.toThrow('The model refused to answer');
    expect(refusing.model.requests).toHaveLength(1);
  });

  test('sends the model without its prefix, and the sampling options', async () => {
    const { research, model: server } = await scripted([SEARCH, FORECAST]);
    await research({ model, params: { temperature: 0.2, maxTokens: 99, request: { top_p: 0.5 } } });
    expect(server.requests[0].json).toMatchObject({ model: 'small', temperature: 0.2, max_tokens: 99, top_p: 0.5 });
  });
});

test.each([
  ['a probability of 1.2', FORECAST.replace('0.7', '1.2'), '"probability"'],
  ['a percentage', FORECAST.replace('0.7', '"70%"'), '"probability"'],
  ['no probability', '{"action": "forecast", "rationale": "x"}', '"probability"'],
  ['another tool', '{"action": "execute_trade"}', '"action"'],
  ['prose', 'About 0.7, I think.', 'no complete JSON'],
  [
    'a draft before a broken answer',
    `${FORECAST} No, rather: {"action": "forecast", "probability": 0.2`,
    'no complete JSON',
  ],
  ['endless braces', '{"'.repeat(50_000), 'no complete JSON'],
])('%s is never taken for a forecast', async (_, reply, fault) => {
  const { research } = await scripted([SEARCH, reply]);
  await expect(research({ params: { turns: 1 } })).rejects.toThrow(fault);
});

test('an empty search is shown to the model, and a forecast from nothing becomes an abstention', async () => {
  const { research, told } = await scripted([SEARCH, FORECAST], [[]]);
  expect(await research()).toMatchObject({ abstain: 'The evidence failed on coverage (0 of the 3 sources needed).' });
  expect(told(1)).toContain('"results":[]');
  expect(told(2)).toContain('Search more, or abstain');
});

test("the search's 429 is tried twice more, and then fails the trial", async () => {
  const twice = await scripted([SEARCH, FORECAST], [{ status: 429 }, { status: 503 }, ARTICLES]);
  expect(await twice.research()).toMatchObject({ probability: 0.7 });

  const always = await scripted([SEARCH, FORECAST], [{ status: 429 }]);
  await expect(always.research()).rejects.toThrow(/search failed with status 429.*not now/);
  expect(always.search.requests).toHaveLength(3);
});

test('a refused key names its variable', async () => {
  const { research } = await scripted([SEARCH], [{ status: 401 }]);
  await expect(research()).rejects.toThrow('Set TAVILY_API_KEY');
});

test.each([
  [21_333, undefined],
  [21_334, true],
])("a limit of %i tokens is streamed only where Anthropic's SDK demands it", async (maxTokens, stream) => {
  const { research, model } = await scripted([SEARCH, FORECAST]);
  expect(await research({ model: 'anthropic:small', params: { maxTokens } })).toMatchObject({ probability: 0.7 });
  expect(model.requests.map(({ json }) => [json.stream, 'temperature' in json])).toEqual(
    Array(2).fill([stream, false]),
  );
});

test('a model that rejects `temperature` stops the run, with the fix', async () => {
  const { research } = await scripted([{ status: 400, message: '`temperature` is deprecated for this model' }]);
  await expect(research({ model: 'anthropic:small', params: { temperature: 0 } })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('Take `temperature` out'),
  });
});
