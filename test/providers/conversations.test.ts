import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { CONVERSATION_READERS, readConversation } from '../../src/providers/conversations/read-conversation.ts';
import { MODEL_APIS } from '../../src/providers/index.ts';
import { callNumberer } from '../../src/queries/model-calls.ts';
import { post, textResponse } from './wire.ts';

const sse = (...events) => textResponse(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
const read = (api, body, response) => readConversation(api, post('http://127.0.0.1:1/', body), response);
const lines = (messages) =>
  messages.map(({ role, type, name, text }) => [role, type, name, text].filter(Boolean).join(' '));

function frames(...events) {
  const frame = (event) => {
    const [headers, payload] = [Buffer.from('some headers'), Buffer.from(JSON.stringify(event))];
    const prelude = Buffer.alloc(12);
    prelude.writeUInt32BE(16 + headers.length + payload.length);
    prelude.writeUInt32BE(headers.length, 4);
    return Buffer.concat([prelude, headers, payload, Buffer.alloc(4)]);
  };
  const headers = { 'content-type': 'application/vnd.amazon.eventstream' };
  return { status: 200, headers, body: Buffer.concat(events.map(frame)) };
}

const SENT = [
  'system text Be brief.',
  'user text Rain?',
  'assistant tool-call look {"q":"sky"}',
  'tool tool-result look Grey.',
];
const REPLY = ['assistant thinking Hmm so.', 'assistant text Quite likely.', 'assistant tool-call look {"q":"radar"}'];
const [sky, radar] = [{ q: 'sky' }, { q: 'radar' }];
const PIECES = ['{"q":', '"radar"}'];

const claude = {
  system: [{ type: 'text', text: 'Be brief.' }],
  messages: [
    { role: 'user', content: 'Rain?' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'look', input: sky }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'Grey.' }] }] },
  ],
};
const block = (index, start, ...deltas) => [
  { type: 'content_block_start', index, content_block: start },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
];
const claudeEvents = [
  { type: 'message_start', message: { content: [] } },
  ...block(0, { type: 'thinking', thinking: '' }, { thinking: 'Hmm' }, { thinking: ' so.' }, { signature: 'x' }),
  ...block(1, { type: 'text', text: '' }, { text: 'Quite' }, { text: ' likely.' }),
  ...block(2, { type: 'tool_use', name: 'look', input: {} }, ...PIECES.map((partial_json) => ({ partial_json }))),
];
const output = [
  { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hmm so.' }] },
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Quite likely.' }] },
  { type: 'function_call', name: 'look', arguments: PIECES.join('') },
];
const unfinished = (output_index, item, ...deltas) => [
  { type: 'response.output_item.added', output_index, item },
  ...deltas.map((delta) => ({ output_index, delta })),
];
const parts = (...some) => ({ candidates: [{ content: { role: 'model', parts: some } }] });
const geminiCall = { functionCall: { name: 'look', args: radar } };
const ollamaCall = (input) => ({ tool_calls: [{ function: { name: 'look', arguments: input } }] });
const step = (index, start, ...deltas) => [{ index, step: start }, ...deltas.map((delta) => ({ index, delta }))];

const WIRE = {
  'openai-chat': [
    {
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: [{ type: 'text', text: 'Rain?' }] },
        {
          role: 'assistant',
          content: null,
          tool_calls: [{ id: 'a', function: { name: 'look', arguments: '{"q":"sky"}' } }],
        },
        { role: 'tool', tool_call_id: 'a', content: 'Grey.' },
      ],
    },
    jsonResponse({
      choices: [
        { message: { reasoning_content: 'Hmm so.', content: 'Quite likely.', ...ollamaCall(PIECES.join('')) } },
      ],
    }),
    sse(
      ...[
        ...[{ reasoning: 'Hmm' }, { reasoning: ' so.' }, { content: 'Quite' }, { content: ' likely.' }],
        { tool_calls: [{ index: 0, id: 'b', function: { name: 'look', arguments: '' } }] },
        ...PIECES.map((piece) => ({ tool_calls: [{ index: 0, function: { arguments: piece } }] })),
      ].map((delta) => ({ choices: [{ index: 0, delta }] })),
    ),
  ],
  anthropic: [
    claude,
    jsonResponse({
      content: [
        { type: 'thinking', thinking: 'Hmm so.', signature: 'x' },
        { type: 'text', text: 'Quite likely.' },
        { type: 'tool_use', name: 'look', input: radar },
      ],
    }),
    sse(...claudeEvents),
    frames(...claudeEvents.map((event) => ({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') }))),
  ],
  'openai-responses': [
    {
      instructions: 'Be brief.',
      input: [
        { role: 'user', content: [{ type: 'input_text', text: 'Rain?' }] },
        { type: 'function_call', id: 'fc', call_id: 'a', name: 'look', arguments: '{"q":"sky"}' },
        { type: 'function_call_output', call_id: 'a', output: 'Grey.' },
      ],
    },
    jsonResponse({ output }),
    sse({ response: { output: [] } }, { type: 'response.completed', response: { output } }),
    sse(...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item }))),
    sse(
      ...unfinished(0, { type: 'reasoning' }, 'Hmm', ' so.'),
      ...unfinished(1, { type: 'message', role: 'assistant', content: [] }, 'Quite', ' likely.'),
      ...unfinished(2, { type: 'function_call', name: 'look', arguments: '' }, ...PIECES),
    ),
  ],
  gemini: [
    {
      system_instruction: { parts: { text: 'Be brief.' } },
      contents: [
        { parts: [{ text: 'Rain?' }] },
        { role: 'model', parts: [{ functionCall: { name: 'look', args: sky } }] },
        { role: 'user', parts: [{ function_response: { name: 'look', response: 'Grey.' } }] },
      ],
    },
    jsonResponse(parts({ text: 'Hmm so.', thought: true }, { text: 'Quite likely.' }, geminiCall)),
    sse(
      ...[{ text: 'Hmm so.', thought: true }, { text: 'Quite' }, { text: ' likely.' }, geminiCall].map((one) =>
        parts(one),
      ),
    ),
  ],
  'gemini-interactions': [
    {
      system_instruction: 'Be brief.',
      input: [
        { type: 'user_input', content: [{ type: 'text', text: 'Rain?' }] },
        { type: 'function_call', id: 'a', name: 'look', arguments: sky },
        { type: 'function_result', call_id: 'a', result: 'Grey.' },
      ],
    },
    jsonResponse({
      steps: [
        { type: 'thought', summary: [{ type: 'text', text: 'Hmm so.' }] },
        { type: 'model_output', content: [{ type: 'text', text: 'Quite likely.' }] },
        { type: 'function_call', name: 'look', arguments: radar },
      ],
    }),
    sse(
      ...step(0, { type: 'thought' }, { type: 'thought_summary', content: { text: 'Hmm so.' } }),
      ...step(1, { type: 'model_output', content: [{ text: 'Quite' }] }, { type: 'text', text: ' likely.' }),
      ...step(
        2,
        { type: 'function_call', name: 'look', arguments: {} },
        ...PIECES.map((piece) => ({ arguments: piece })),
      ),
      { interaction: { status: 'completed' } },
    ),
  ],
  ollama: [
    {
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'Rain?' },
        { role: 'assistant', ...ollamaCall(sky) },
        { role: 'tool', tool_name: 'look', content: 'Grey.' },
      ],
    },
    jsonResponse({ message: { thinking: 'Hmm so.', content: 'Quite likely.', ...ollamaCall(radar) } }),
    textResponse(
      [{ thinking: 'Hmm so.' }, { content: 'Quite' }, { content: ' likely.' }, ollamaCall(radar)]
        .map((message) => JSON.stringify({ message }))
        .join('\n'),
    ),
  ],
  'bedrock-converse': [
    {
      system: [{ text: 'Be brief.' }, { cachePoint: {} }],
      messages: [
        { role: 'user', content: [{ text: 'Rain?' }] },
        { role: 'assistant', content: [{ toolUse: { toolUseId: 'a', name: 'look', input: sky } }] },
        { role: 'user', content: [{ toolResult: { toolUseId: 'a', content: [{ text: 'Grey.' }] } }] },
      ],
    },
    jsonResponse({
      output: {
        message: {
          content: [
            { reasoningContent: { reasoningText: { text: 'Hmm so.' } } },
            { text: 'Quite likely.' },
            { toolUse: { name: 'look', input: radar } },
          ],
        },
      },
    }),
    frames(
      ...[{ reasoningContent: { text: 'Hmm so.' } }, { text: 'Quite' }, { text: ' likely.' }].map((delta) => ({
        delta,
      })),
      { start: { toolUse: { name: 'look' } } },
      ...PIECES.map((input) => ({ delta: { toolUse: { input } } })),
    ),
  ],
};

test('every model API has a reader', () => {
  expect(MODEL_APIS.map(({ name }) => name).filter((name) => !CONVERSATION_READERS[name])).toEqual([]);
});

test.each(Object.entries(WIRE))('%s gives the one conversation, streamed or not', (api, [body, ...responses]) => {
  for (const response of responses) {
    const { messages, reply, ...rest } = read(api, { ...body, temperature: 0, tools: [{ name: 'look' }] }, response);
    expect([lines(messages), lines(reply)]).toEqual([SENT, REPLY]);
    expect(rest).toEqual({ settings: { temperature: 0 }, tools: [{ name: 'look' }], stoppedBy: null });
  }
});

test.each([
  [
    'openai-completions',
    { prompt: 'Rain?' },
    { choices: [{ text: 'Yes' }] },
    ['user text Rain?', 'assistant text Yes'],
  ],
  ['ollama', { prompt: 'Rain?' }, { response: 'Yes' }, ['user text Rain?', 'assistant text Yes']],
  ['embeddings', { input: 'a' }, { data: [{ embedding: [1] }] }, ['user text input a', 'assistant other 1 embedding']],
  ['moderation', { input: 'a' }, { flagged: true }, ['user text input a', 'assistant other {"flagged":true}']],
  [
    'openai-chat',
    {},
    { choices: ['A', 'B'].map((content, index) => ({ index, message: { content } })) },
    ['assistant text choice 0 A', 'assistant text choice 1 B'],
  ],
])('%s hides nothing of %j', (api, body, response, expected) => {
  const { messages, reply } = read(api, body, jsonResponse(response));
  expect(lines([...messages, ...reply])).toEqual(expected);
});

test('a reply that was cut short says so, and two pictures of one size differ without being printed', () => {
  const content = ['A', 'B'].map((letter) => ({
    type: 'image_url',
    image_url: `data:image/png;base64,${letter.repeat(9000)}`,
  }));
  const response = jsonResponse({ choices: [{ finish_reason: 'length', message: { content: 'It' } }] });
  const { messages, stoppedBy } = read('openai-chat', { messages: [{ role: 'user', content }] }, response);
  expect(stoppedBy).toBe('length');
  expect(messages[0].text).toMatch(/^.{0,40}\[9022 characters of encoded data/);
  expect(messages[0].text).not.toBe(messages[1].text);
});

test('no reader throws, whatever is put in place of any value', () => {
  const spoil = (value, odd, dice) => {
    if (dice.next().value) return odd;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => spoil(item, odd, dice));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, spoil(item, odd, dice)]));
  };
  const odds = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant({ toString: 1 }));
  const rarely = fc.infiniteStream(fc.nat(9).map((roll) => roll === 0));
  const property = fc.property(
    fc.constantFrom(...Object.entries(WIRE)),
    odds,
    rarely,
    ([api, [body, plain]], odd, dice) => {
      const { messages, reply } = read(
        api,
        spoil(body, odd, dice),
        jsonResponse(spoil(JSON.parse(plain.body), odd, dice)),
      );
      expect([...messages, ...reply].every(({ text }) => typeof text === 'string')).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a call repeats only what an earlier one really held, also when two conversations take turns', () => {
  const number = callNumberer();
  const call = (texts, reply) => {
    const message = (text) => ({ role: text.startsWith('re') ? 'assistant' : 'user', type: 'text', text });
    return number({ messages: texts.map(message), reply: [message(reply)] }).repeats;
  };
  expect([
    call(['for'], 're 1\n'),
    call(['against'], 're 2'),
    call(['for', 're 1', 'go on'], 're 3'),
    call(['against', 're edited', 'go on'], 're 4'),
  ]).toEqual([null, null, { call: 1, messages: 2 }, { call: 2, messages: 1 }]);
});
