// Agents on the real SDKs, by the command line: recorded, replayed a day later under a new prompt, and checked offline.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reading, searchReply } from '../support/habits.ts';
import { loopback } from '../support/loopback.ts';
import { questions } from '../support/study.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const TRACING = ['LANGSMITH_TRACING', 'LANGSMITH_TRACING_V2', 'LANGCHAIN_TRACING', 'LANGCHAIN_TRACING_V2'];
const TOMORROW = { NODE_OPTIONS: `--require ${join(ROOT, 'test/fixtures/tomorrow.cjs')}`, TZ: 'Pacific/Auckland' };

/** It searches in the prompt's words and then answers, a few characters at a time. A timid prompt hedges. */
function deltasFor([system, { content: asked }, ...rest]) {
  const isTimid = system.content.includes('timid');
  if (rest.length > 0) {
    const probability = reading(JSON.stringify(rest));
    return `Probability: ${isTimid ? (probability + 0.5) / 2 : probability}`
      .match(/.{1,5}/g)
      .map((content) => ({ content }));
  }
  const pieces = JSON.stringify({ query: isTimid ? `Doubts: ${asked}` : asked }).match(/.{1,9}/g);
  const call = { index: 0, id: 'call_1', type: 'function', function: { name: 'search', arguments: '' } };
  return [call, ...pieces.map((piece) => ({ index: 0, function: { arguments: piece } }))].map((one) => ({
    tool_calls: [one],
  }));
}

function streamReply({ json: { model, messages } }, response) {
  const deltas = deltasFor(messages);
  const choices = [
    ...deltas.map((delta) => ({ delta: { role: 'assistant', ...delta }, finish_reason: null })),
    { delta: {}, finish_reason: deltas[0].tool_calls ? 'tool_calls' : 'stop' },
  ];
  response.setHeader('content-type', 'text/event-stream');
  for (const choice of choices) {
    const usage = choice.finish_reason && { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    const chunk = { id: `chatcmpl-${messages.length}`, object: 'chat.completion.chunk', created: 0, model, usage };
    response.write(`data: ${JSON.stringify({ ...chunk, choices: [{ index: 0, ...choice }] })}\n\n`);
  }
  response.end('data: [DONE]\n\n');
}

/** One token a byte. LangChain downloads a tokenizer once, in whichever trial first streams. */
const TOKENIZER = {
  pat_str: '.',
  special_tokens: {},
  bpe_ranks: `! 0 ${Array.from({ length: 256 }, (_, byte) => Buffer.from([byte]).toString('base64')).join(' ')}`,
};

test.each(['ai-sdk', 'langgraph'])('an agent on %s', { tags: ['slow'] }, async (name) => {
  const web = await loopback(({ json }) => searchReply(json.query));
  const model = await loopback(streamReply);
  const downloads = await loopback(() => TOKENIZER);
  const folder = workspace();
  const env = {
    ...Object.fromEntries(TRACING.map((variable) => [variable, 'false'])),
    OPENAI_BASE_URL: `${model.origin}/v1`,
    TAVILY_BASE_URL: web.origin,
  };
  const run = async (command, order, later = {}) => {
    const scenario = {
      questions: order,
      recording: 'study.db',
      pipeline: join(ROOT, `test/fixtures/agents/${name}.ts`),
      isolate: true,
      clock: 'recorded',
      configs: { bold: { model: 'gpt-4o', prompt: 'Be bold.' }, timid: { extends: 'bold', prompt: 'Be timid.' } },
      evidence: { sources: [{ provider: 'tavily', origin: web.origin }] },
      live: { routes: { 'https://tiktoken.pages.dev': downloads.origin } },
    };
    folder.write('scenario.json', JSON.stringify(scenario));
    const { code, stdout, stderr, json } = await folder.run([command, 'scenario.json', '--json'], { ...env, ...later });
    expect(code, stderr + stdout.slice(0, 1500)).toBe(0);
    return json();
  };

  expect((await run('record', questions(10))).reproduction).toEqual({ checked: 3, faults: [] });
  expect(web.requests).toHaveLength(10);
  await Promise.all([web.stop(), downloads.stop()]);

  expect((await run('replay', questions(10).reverse(), TOMORROW)).configs).toMatchObject([
    { brier: expect.closeTo(0.01, 9), evidence: { pool: 0 }, modelCalls: { live: 0, replayed: 20 } },
    { brier: expect.closeTo(0.09, 9), evidence: { pool: 10 }, modelCalls: { live: 20 } },
  ]);
  await model.stop();

  expect((await run('check', questions(10), TOMORROW)).gate.checks).toMatchObject([
    { status: 'pass' },
    { status: 'pass' },
  ]);
});
