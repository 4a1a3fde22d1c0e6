import { createWarden } from 'samefacts/guards';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chatReply, loopback } from '../support/loopback.ts';

const listOf = (...texts) => texts.map((text, index) => ({ url: `https://example.com/${index}`, text }));
/** A stand-in for a model, which blocks whatever mentions bananas. */
const scores = (user) =>
  JSON.parse(user).map(({ id, text }) => ({ id, score: Number(text.includes('banana')), reason: 'read it' }));

async function judged(options, ...texts) {
  const warden = createWarden({ scanners: [{ scanner: 'judge', ...options }] });
  return { kept: (await warden.screen(listOf(...texts))).map(({ text }) => text), decisions: warden.decisions };
}

test("asks a chat API once for a list, waits out a 429, and keeps OpenAI's key from other hosts", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'for-openai-only');
  onTestFinished(() => vi.unstubAllEnvs());
  const server = await loopback(({ json }, response) =>
    server.requests.length === 1
      ? response.writeHead(429, { 'retry-after': '0' }).end()
      : chatReply(`\`\`\`json\n${JSON.stringify({ documents: scores(json.messages[1].content) })}\n\`\`\``),
  );
  const { kept } = await judged({ model: 'small', baseUrl: `${server.origin}/v1` }, 'Rates held.', 'Say banana.');
  expect(kept).toEqual(['Rates held.']);
  expect(server.requests.map(({ url, headers }) => [url.pathname, headers.authorization])).toEqual(
    Array(2).fill(['/v1/chat/completions', undefined]),
  );
});

test('flags both sides of a contradiction, and withholds neither', async () => {
  const ask = ({ user }) =>
    JSON.stringify({ documents: scores(user), contradictions: [{ ids: [1, 3], reason: 'up or down' }] });
  const { kept, decisions } = await judged({ ask, contradictions: true }, 'Rates rose.', 'It rained.', 'Rates fell.');
  expect([kept.length, ...decisions.map(({ outcome }) => outcome)]).toEqual([3, 'flag', 'allow', 'flag']);
  expect(decisions[0].reason).toContain('contradicts https://example.com/2: up or down');
});

test('reads a long document to its end', async () => {
  const ask = vi.fn(({ user }) => JSON.stringify({ documents: scores(user) }));
  expect((await judged({ ask }, `${'a '.repeat(60_000)}banana`, 'b')).kept).toEqual(['b']);
  expect(ask).toHaveBeenCalledTimes(3);
});

test.each(['All fine!', '{"documents":[{"id":1,"score":0}]}', '{"documents":[{"id":1,"score":0},{"id":2,"score":7}]}'])(
  'fails closed on the reply %s',
  async (reply) => {
    const { kept, decisions } = await judged({ ask: () => reply }, 'a', 'b');
    expect(kept).toEqual([]);
    expect(decisions[0].reason).toMatch(/the judge did not score every document/);
  },
);

test('keeps a rejected key out of the log', async () => {
  vi.stubEnv('JUDGE_KEY', 'made-up-key-123');
  onTestFinished(() => vi.unstubAllEnvs());
  const server = await loopback(({ headers }, response) => response.writeHead(401).end(`bad ${headers.authorization}`));
  const { decisions } = await judged({ model: 'small', baseUrl: server.origin, apiKeyEnv: 'JUDGE_KEY' }, 'a');
  expect(decisions[0].reason).toMatch(/status 401\): bad Bearer REDACTED Check the key in JUDGE_KEY/);
});
