import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { merge } from '../../src/commands/merge.ts';
import { prune } from '../../src/commands/prune.ts';
import { record } from '../../src/commands/record.ts';
import { withRecording } from '../../src/store/recording.ts';
import { loopback, tavilyReply } from '../support/loopback.ts';
import { query } from '../support/sample-study.ts';
import { workspace } from '../support/workspace.ts';

/** Every planted key holds this, and says where it was planted. */
const MARK = 'Zq81planted';
const ARTICLE = 'https://news.invalid/sk-hynix-raises-its-forecast-for-memory-chips-in-2026';
const TEXT = `None of it is a test: see ${ARTICLE}, where token=none and api_key is explained.`;

const scenario = (origin) => `
import { copyFileSync, existsSync } from 'node:fs';
import { get } from 'node:http';
const key = (place) => place + '-${MARK.slice(0, 4)}' + '${MARK.slice(4)}-4471';
const post = (path, json, headers) => fetch('http://api.invalid' + path, { method: 'POST', headers, body: JSON.stringify(json) });
export default {
  recording: 'sample.db',
  questions: [{ id: 'a', text: 'Will it?', outcome: 1 }, { id: 'b', text: 'Will it not?', outcome: 0 }],
  configs: { first: { params: { apiKey: key('params') } }, other: { prompt: 'Miss' } },
  evidence: { sources: [{ provider: 'tavily', origin: 'http://api.invalid' }] },
  live: { routes: { 'http://api.invalid': '${origin}' } },
  redact: { names: ['tenant'], values: [key('declared')] },
  onFailure: 'half',
  async pipeline({ question, config }) {
    if (config.prompt) await post('/other?api_key=' + key('miss'), { password: key('missbody') });
    const token = await (await post('/oauth/token', { client_secret: key('client') })).json();
    await post('/search', { query: 'chips', api_key: key('body') }, { authorization: 'Bearer none' });
    await post('/echo?tenant=' + key('tenant'), {}, { authorization: 'Bearer ' + token.access_token });
    await post('/echo/' + key('declared') + '?apikey=' + key('query'), { auth: { password: key('nested') } }, {
      'x-api-key': key('header'), cookie: 'session=' + key('cookie'), 'x-trace': process.env.OWN_API_KEY,
    });
    await new Promise((done) => get('http://me:' + key('userinfo') + '@api.invalid/echo', (reply) => reply.resume().on('end', done)));
    await (await post('/v1/chat/completions', { model: 'm', stream: true, messages: [] }, { authorization: 'Bearer ' + key('model') })).text();
    const refusal = await (await post('/refuse', {}, { authorization: 'Bearer ' + key('error') })).text();
    if (existsSync('sample.db-wal')) copyFileSync('sample.db-wal', 'copy-of-wal');
    if (question.id === 'b') throw new Error('Refused with ' + key('error') + ': ' + refusal);
    return { probability: 0.6, rationale: 'Asked with ' + key('header'), details: { used: [key('query')] } };
  },
};`;

async function answer({ url, headers, body }, response) {
  const echo = {
    url: url.href,
    headers,
    body: `${body}`,
    basic: atob(/^Basic (.*)/.exec(headers.authorization)?.[1] ?? ''),
  };
  if (url.pathname === '/oauth/token') return { access_token: `issued-${MARK}-4471`, expires_in: 60 };
  if (url.pathname === '/search')
    return { ...tavilyReply('chips', [{ url: ARTICLE, title: 'Chips', text: TEXT }]), echo };
  if (url.pathname === '/refuse') response.statusCode = 401;
  if (url.pathname.endsWith('/completions')) {
    const event = `data: ${JSON.stringify({ choices: [{ delta: { content: headers.authorization } }] })}\n\ndata: [DONE]\n\n`;
    const cut = event.indexOf(MARK) + 3;
    await new Promise((done) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event.slice(0, cut), done),
    );
    return response.end(event.slice(cut));
  }
  response.setHeader('set-cookie', `sid=fresh-${MARK}-4471; Path=/`);
  response.setHeader('x-seen', url.href);
  return echo;
}

/** The keys in a text, by the places that they were planted in. */
const leaksIn = (text) => [...new Set(`${text}`.match(new RegExp(`[a-z]*-${MARK}`, 'g')))];

async function decodedBodies(path) {
  const hashes = query(path, 'SELECT hash FROM bodies');
  return withRecording(path, 'read', ({ bodies }) => hashes.map(({ hash }) => bodies.get(hash)).join('\n'));
}

test('a planted key is absent from the file, its WAL, its bodies, every export and report, and every message', async () => {
  const server = await loopback(answer);
  const space = workspace({ 'scenario.mjs': scenario(server.origin) });
  const messages = {};
  const run = async (line) => {
    const result = await space.run(line.split(' '), { OWN_API_KEY: `environment-${MARK}-4471` });
    messages[line] = result.stdout + result.stderr;
    expect(result.code, messages[line]).not.toBe(2);
    return result;
  };
  await run('record scenario.mjs');
  expect(
    leaksIn(JSON.stringify(server.requests.map(({ url, headers, body }) => [url, headers, `${body}`]))).length,
  ).toBeGreaterThan(10);
  const reports = ['html', 'md', 'json', 'csv', 'xml'].map((ending) => `--output report.${ending}`).join(' ');
  expect((await run(`replay scenario.mjs --evidence exact ${reports}`)).stdout).toContain('/other?api_key=REDACTED');
  const [shown] = await Promise.all(
    [
      'show sample.db --json',
      'show sample.db --trial 2 --full',
      'export sample.db --model-calls --output all.jsonl',
      'export sample.db --model-calls --output all.har',
    ].map(run),
  );
  expect(shown.json().searches[0].documents).toMatchObject([{ url: ARTICLE, text: TEXT }]);
  await merge([space.path('sample.db')], { into: space.path('merged.db') });
  await prune(space.path('sample.db'), { into: space.path('pruned.db') });

  const files = readdirSync(space.dir);
  expect(files).toEqual(expect.arrayContaining(['copy-of-wal', 'report.html', 'all.har']));
  const places = {
    ...messages,
    ...Object.fromEntries(files.map((name) => [name, readFileSync(space.path(name), 'latin1')])),
    bodies: await decodedBodies(space.path('sample.db')),
  };
  expect(Object.entries(places).flatMap(([place, text]) => leaksIn(text).map((key) => `${key} in ${place}`))).toEqual(
    [],
  );
});

test("another tool's cassette is redacted as it is imported", async () => {
  const key = (place) => `${place}-${MARK}-4471`;
  const request = {
    method: 'POST',
    uri: `https://me:${key('userinfo')}@api.tavily.com/search?api_key=${key('query')}`,
    headers: { Authorization: [`Bearer ${key('header')}`], Cookie: [`session=${key('cookie')}`] },
    body: JSON.stringify({ query: 'chips', api_key: key('body') }),
  };
  const reply = { ...tavilyReply('chips', [{ url: ARTICLE, title: 'Chips', text: TEXT }]), request };
  const response = {
    status: { code: 200 },
    headers: { 'Set-Cookie': [`sid=${key('fresh')}`] },
    body: { string: JSON.stringify(reply) },
  };
  const space = workspace({ 'cassette.json': JSON.stringify({ interactions: [{ request, response }] }) });
  const { code, stdout, stderr } = await space.run(['import', 'cassette.json', '--into', 'sample.db']);
  const bodies = await decodedBodies(space.path('sample.db'));
  expect([code, bodies.includes(TEXT)]).toEqual([0, true]);
  expect(leaksIn(stdout + stderr + bodies + readFileSync(space.path('sample.db'), 'latin1'))).toEqual([]);
});

test("a command's standard error is kept without the key that it sent", async () => {
  const server = await loopback(() => ({}));
  const space = workspace({
    'bot.cjs': `const proxy = new URL(process.env.HTTP_PROXY);
      const key = 'stderr-${MARK}-4471';
      const headers = { 'x-api-key': key, 'proxy-authorization': 'Basic ' + btoa(proxy.username + ':' + proxy.password) };
      require('node:http').get({ host: proxy.hostname, port: proxy.port, path: '${server.origin}/', headers }, () => {
        console.error('Traceback: sent ' + key);
        process.exit(1);
      });`,
  });
  const [recording, pipeline] = [space.path('sample.db'), { command: [process.execPath, space.path('bot.cjs')] }];
  const report = await record({
    recording,
    pipeline,
    questions: [{ id: 'a', text: 'Will it?' }],
    configs: { only: {} },
  });
  expect(query(recording, 'SELECT stderr FROM trials')[0].stderr).toContain('Traceback: sent REDACTED');
  expect(leaksIn(JSON.stringify(report) + readFileSync(recording, 'latin1'))).toEqual([]);
});
