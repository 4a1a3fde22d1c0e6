import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tavilyReply } from '../support/loopback.ts';
import { PYTHON } from '../support/programs.ts';
import { secureLoopback } from '../support/secure-loopback.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const CLIENTS = ['requests', 'httpx', 'urllib', 'curl'];
const oneQuestion = [{ id: 'q', text: 'Will it?', outcome: 1 }];

/** A folder with a scenario, whose `run` trusts the upstream server's authority. */
function study(upstream, scenario, files = {}) {
  const settings = { recording: 'r.db', questions: oneQuestion, configs: { only: {} }, ...scenario };
  const folder = workspace({ 's.json': JSON.stringify(settings), 'ca.pem': upstream.certificate ?? '', ...files });
  const trusting = upstream.certificate ? { NODE_EXTRA_CA_CERTS: folder.path('ca.pem') } : {};
  const run = (command, ...flags) => folder.run([command, 's.json', '--json', ...flags], trusting);
  return { folder, run };
}

const script = (upstream, source) =>
  study(upstream, { pipeline: { command: [PYTHON, 'bot.py', upstream.origin] } }, { 'bot.py': source });

test('requests, httpx, urllib and curl: 32 trials at once over HTTPS, then reworded with the server gone', async () => {
  const questions = Array.from({ length: 32 }, (_, n) => ({
    id: `q${n}`,
    text: `topic ${n}`,
    client: CLIENTS[n % 4],
    outcome: n % 2,
  }));
  const odds = (n) => (n + 1) / 100;
  // No reply is sent until every trial has asked, so all 32 are in flight together.
  const waiting = [];
  const upstream = await secureLoopback(async ({ json }, response) => {
    await new Promise((release) => waiting.push(release) === 32 && waiting.map((each) => each()));
    const n = Number(json.query.split(' ').at(-1));
    const reply = tavilyReply(json.query, [{ url: `https://news.test/${n}`, title: 'é', text: `odds ${odds(n)}` }]);
    response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' });
    return response.end(gzipSync(JSON.stringify(reply)));
  });
  const { folder, run } = study(upstream, {
    questions,
    pipeline: { command: [PYTHON, join(ROOT, 'test/fixtures/python/clients.py')] },
    configs: {
      first: { prompt: 'news on', params: { origin: upstream.origin } },
      reworded: { extends: 'first', prompt: 'the latest about' },
    },
    evidence: { sources: [{ provider: 'tavily', origin: upstream.origin }] },
  });

  const recorded = await run('record', '--concurrency', '32');
  expect(recorded.code, recorded.stderr + recorded.stdout).toBe(0);
  const agents = new Set(upstream.requests.map(({ headers }) => headers['user-agent'].split('/')[0]));
  expect(agents).toEqual(new Set(['python-requests', 'python-httpx', 'Python-urllib', 'curl']));
  await upstream.stop();

  const { searches } = (await folder.run(['show', 'r.db', '--json'])).json();
  expect(Object.fromEntries(searches.map(({ question, query }) => [question, query]))).toEqual(
    Object.fromEntries(questions.map(({ id, text }) => [id, `news on ${text}`])),
  );
  const replayed = await run('replay', '--offline', '--concurrency', '32');
  expect(replayed.code, replayed.stderr + replayed.stdout).toBe(0);
  const { configs, rows } = replayed.json();
  expect(configs.map(({ evidence }) => evidence)).toMatchObject([{ exact: 32 }, { pool: 32, missed: 0 }]);
  expect(rows.map(({ forecasts }) => forecasts.map(({ probability }) => probability))).toEqual(
    questions.map((_, n) => [odds(n), odds(n)]),
  );
  expect(readFileSync(folder.path('r.db'), 'latin1')).not.toContain('Zq81LmPw0Xc7Rt52Kd9A');
}, 600_000);

test("OpenAI's client gets a stream as it arrives, and again from the recording", async () => {
  let heard;
  const firstWasRead = new Promise((resolve) => (heard = resolve));
  const upstream = await secureLoopback(async ({ url, json }, response) => {
    if (url.pathname === '/heard') return heard() ?? {};
    if (!json.stream) return { model: 'm', choices: [{ index: 0, message: { role: 'assistant', content: '5' } }] };
    const event = (content) =>
      `data: ${JSON.stringify({ model: 'm', choices: [{ index: 0, delta: { content } }] })}\n\n`;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event('0.'));
    await firstWasRead;
    return response.end(`${event('2')}data: [DONE]\n\n`);
  });
  const { run } = script(
    upstream,
    `import sys, httpx, openai
create = openai.OpenAI(base_url=sys.argv[1] + "/v1", api_key="none").chat.completions.create
asked = {"model": "m", "messages": [{"role": "user", "content": "Will it?"}]}
text = ""
for chunk in create(**asked, stream=True):
    if not text:
        httpx.get(sys.argv[1] + "/heard", timeout=None)
    text += chunk.choices[0].delta.content
print(text + create(**asked).choices[0].message.content)`,
  );
  expect((await run('record')).json().rows[0].forecasts[0].probability).toBe(0.25);
  await upstream.stop();
  const { configs, rows } = (await run('replay', '--offline')).json();
  expect([rows[0].forecasts[0].probability, configs[0].modelCalls.replayed]).toEqual([0.25, 2]);
}, 600_000);

test('a certificate that the upstream server cannot prove is refused while recording', async () => {
  const upstream = await secureLoopback(() => ({}));
  const { run } = script({ origin: upstream.origin }, 'import sys, requests\nrequests.get(sys.argv[1])\nprint(0.5)');
  const { code, stdout } = await run('record');
  expect([code, upstream.requests]).toEqual([3, []]);
  expect(stdout).toMatch(/unable to verify/);
});

test('a client that refuses our certificate fails its trial, even when it swallows the error', async () => {
  const upstream = await secureLoopback(() => ({}));
  const command = ['sh', '-c', `curl -s --cacert ca.pem ${upstream.origin}; echo 0.5`];
  const { code, stdout } = await study(upstream, { pipeline: { command } }).run('record');
  expect([code, upstream.requests]).toEqual([3, []]);
  expect(stdout).toMatch(/refused the proxy's TLS handshake for 127\.0\.0\.1.*SSL_CERT_FILE/);
});
