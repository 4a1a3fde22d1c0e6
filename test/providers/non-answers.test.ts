import { expect, test } from 'vitest';
import { Inspector } from '../../src/evidence/inspector.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { post, reasons, study } from '../support/study.ts';

const stream = (...events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');
const chat = (message, finish_reason = 'stop') => ({ choices: [{ message, finish_reason }] });
const delta = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const claude = (content, stop_reason = 'end_turn') => ({ type: 'message', content, stop_reason });
const gemini = (parts, finishReason = 'STOP') => ({ candidates: [{ content: { parts }, finishReason }] });
const [CHAT, CLAUDE, RESPONSES, GEMINI] = ['chat/completions', 'messages', 'responses', 'models/m:generateContent'];

function errorOf(path, reply, type = typeof reply === 'string' ? 'text/event-stream' : 'application/json') {
  const inspector = new Inspector();
  const body = Buffer.from(JSON.stringify({ model: 'm', messages: [], input: '' }));
  const seen = inspector.inspect(
    { method: 'POST', url: `https://model.invalid/${path}`, headers: {}, body },
    () => new Date(),
  );
  const bytes = Buffer.from(typeof reply === 'string' ? reply : JSON.stringify(reply));
  expect(seen.kind).toBe('model');
  return inspector.capture(seen, { status: 200, headers: { 'content-type': type }, body: bytes }, new Date()).error;
}

test.each([
  [CHAT, { choices: [] }],
  [CHAT, { choices: null }],
  [CHAT, {}],
  [CHAT, chat({ content: '' })],
  [CHAT, chat({ content: '\n', tool_calls: [], refusal: null })],
  [CHAT, chat({ content: null, reasoning_content: 'Hmm' })],
  [CHAT, stream(delta({ role: 'assistant' }), delta({}, 'stop'), '[DONE]')],
  [CHAT, stream(delta({ content: 'The probability is 0.' }))],
  [CHAT, ': PROCESSING\n\ndata: [DONE]\n\n'],
  [CHAT, '\n  \n', 'application/json'],
  [CHAT, '{"choices":[{"message":{"content":"0.', 'application/json'],
  [CHAT, '<html>Sign in to the network</html>', 'text/html'],
  [CLAUDE, claude([])],
  [
    CLAUDE,
    claude([
      { type: 'thinking', thinking: 'Hmm' },
      { type: 'text', text: '' },
    ]),
  ],
  [
    CLAUDE,
    stream(
      { type: 'message_start', message: claude([], null) },
      { type: 'content_block_delta', delta: { text: '0.' } },
    ),
  ],
  [RESPONSES, { status: 'completed', output: [{ type: 'reasoning', content: [{ text: 'Hmm' }] }] }],
  [
    RESPONSES,
    stream(
      { type: 'response.created', response: { status: 'in_progress', output: [] } },
      { type: 'response.output_item.done', item: { status: 'completed' } },
    ),
  ],
  [GEMINI, gemini([{ text: 'Hmm', thought: true }])],
  [GEMINI, gemini(undefined, 'MALFORMED_FUNCTION_CALL')],
  [GEMINI, { modelVersion: 'm', usageMetadata: { promptTokenCount: 5 } }],
  ['api/chat', { message: { content: '' }, done: true, done_reason: 'stop' }],
  ['model/m/converse', { output: { message: { content: [] } }, stopReason: 'end_turn' }],
])('%s: %j is no answer', (...reply) => expect(errorOf(...reply)).toEqual(expect.any(String)));

test.each([
  [CHAT, chat({ content: '0' })],
  [CHAT, chat({ content: null, tool_calls: [{ id: 'a' }] }, 'tool_calls')],
  [CHAT, chat({ content: null, refusal: 'No.' })],
  [CHAT, chat({ content: '' }, 'length')],
  [CHAT, chat({ content: '' }, 'content_filter')],
  [CHAT, { choices: [{ message: { content: '' } }, { index: 1, message: { content: '0.4' } }] }],
  [CHAT, stream({ choices: [] }, delta({ tool_calls: [{ index: 0 }] }), delta({}, 'tool_calls'))],
  [CHAT, '0.4', 'text/plain'],
  [CHAT, { reply: 'in a shape of its own' }],
  [CLAUDE, claude([{ type: 'tool_use', name: 'search' }], 'tool_use')],
  [CLAUDE, claude([], 'refusal')],
  ['messages/count_tokens', { input_tokens: 5 }],
  [RESPONSES, { status: 'completed', output: [{ type: 'function_call' }] }],
  [RESPONSES, { status: 'incomplete', output: [] }],
  [RESPONSES, { status: 'queued', background: true, output: [] }],
  [GEMINI, gemini([{ functionCall: { name: 'search' } }])],
  [GEMINI, { modelVersion: 'm', promptFeedback: { blockReason: 'SAFETY' } }],
  ['embeddings', { data: [{ embedding: [0.1] }] }],
  ['embed', [[0.1, 0.2]]],
  ['model/m/converse-stream', '\0\0\0\u0001', 'application/vnd.amazon.eventstream'],
])('%s: %j is an answer', (...reply) => expect(errorOf(...reply)).toBeNull());

test.each([
  ['choices: []', { ...chatReply(''), choices: [] }],
  ['empty content', chatReply('')],
])('a model that once answers with %s is asked again, and both calls are paid for', async (_, empty) => {
  const server = await loopback(() => (server.requests.length % 2 === 1 ? empty : chatReply(0.2)));
  const ask = async () => {
    const { choices } = await (
      await post(`${server.origin}/v1/chat/completions`, { model: 'small', messages: [] })
    ).json();
    return Number.parseFloat(choices[0]?.message.content);
  };
  const giving = study({ pipeline: ask });
  expect((await giving.record()).trusted).toBe(false);
  for (const offline of [false, true]) expect(reasons(await giving.replay({}, { offline }))).toBe('');
  expect(server.requests).toHaveLength(2);

  const retrying = study({ pipeline: async () => (await ask()) || ask() });
  await retrying.record();
  expect((await retrying.replay()).configs[0]).toMatchObject({ valid: true, tokens: { input: 200 } });
  expect(server.requests).toHaveLength(4);
});

test('a reply that is empty again on the next command is the answer, and is frozen', async () => {
  const server = await loopback(() => chatReply(''));
  async function pipeline() {
    const reply = await post(`${server.origin}/v1/chat/completions`, { model: 'small', messages: [] });
    return (await reply.json()).choices[0].message.content;
  }
  const { record, replay } = study({ kind: 'text', questions: [{ id: 'q', text: 'Who?', outcome: 'Ada' }], pipeline });
  expect((await record()).trusted).toBe(false);
  expect((await record()).trusted).toBe(true);
  expect(await replay({}, { offline: true })).toMatchObject({ trusted: true, configs: [{ scores: { f1: 0 } }] });
  expect(server.requests).toHaveLength(2);
});
