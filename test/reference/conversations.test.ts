import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importTraffic } from '../../src/commands/import.ts';
import { readConversation } from '../../src/providers/conversations/read-conversation.ts';
import { MODEL_APIS } from '../../src/providers/index.ts';
import { callNumberer } from '../../src/queries/model-calls.ts';
import { withRecording } from '../../src/store/recording.ts';
import { reference, workspace } from '../support/workspace.ts';

const { files } = JSON.parse(readFileSync(reference('traffic/expected.json'), 'utf8'));
const captured = Object.keys(files).filter(
  (name) => /^(agent-runs|anthropic|openai|perplexity)/.test(name) && !/error|\.jsonl?$/.test(name),
);

async function callsIn(name) {
  const into = workspace().path('r.db');
  await importTraffic([reference(`traffic/${name}`)], { into });
  const number = callNumberer();
  return withRecording(into, 'read', ({ exchanges }) =>
    [...exchanges.all()]
      .filter(({ kind, failure }) => kind === 'model' && !failure)
      .map((exchange) => ({
        ...number(readConversation(exchange.provider, exchanges.request(exchange), exchanges.response(exchange))),
        text: MODEL_APIS.find((api) => api.name === exchange.provider).readResponse(exchanges.response(exchange)).text,
      })),
  );
}

test.each(captured)('every call in %s reads as a conversation, with nothing left as raw JSON', async (name) => {
  const calls = await callsIn(name);
  expect(calls.length).toBeGreaterThan(0);
  for (const { messages, reply, text } of calls) {
    expect(Math.min(messages.length, reply.length)).toBeGreaterThan(0);
    expect([...messages, ...reply].filter(({ type }) => type === 'other')).toEqual([]);
    expect(reply.flatMap((message) => (message.type === 'text' ? message.text : [])).join('')).toBe(text);
  }
});

test.each(['openai-chat/stream-tools-usage.yaml', 'openai-chat/tool-chain-gzip.yaml'])(
  "in %s, what is new in the last call is the tool's result",
  async (name) => {
    const [before, last] = (await callsIn(name)).slice(-2);
    const asked = before.reply.find(({ type }) => type === 'tool-call');
    expect(last.messages.slice(last.repeats.messages)).toMatchObject([{ type: 'tool-result', name: asked.name }]);
  },
);
