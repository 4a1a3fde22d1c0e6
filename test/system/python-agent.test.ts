import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probabilities } from '../support/command.ts';
import { chatReply, loopback, tavilyReply } from '../support/loopback.ts';
import { PYTHON } from '../support/programs.ts';
import { questions } from '../support/study.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const KEYS = { TAVILY_API_KEY: 'tvly-Zq81LmPw0Xc7Rt52Kd9A', ASKNEWS_SECRET: 'Hs7Vy41DqLw83Pn5Tc29' };
const TOKEN = 'eyJ9.Kd9AZq81LmPw0Xc7Rt52';
const PUBLISHED = new Date(Date.now() - 3_600_000).toISOString();

/** libfaketime moves the system's clock, for samefacts and Python alike. */
const A_DAY_LATER = {
  LD_PRELOAD: '/usr/$LIB/faketime/libfaketimeMT.so.1',
  FAKETIME: '+25h',
  FAKETIME_DONT_FAKE_MONOTONIC: '1',
  TZ: 'Asia/Tokyo',
};

const article = (query) => ({
  article_url: `https://wire.test/${encodeURIComponent(query)}`,
  article_id: '3f2b8c1e-5a7d-4e9f-8b6a-1c2d3e4f5a6b',
  ...{ title: query, eng_title: query, summary: `Wire on ${query}`, pub_date: PUBLISHED, as_string_key: '[1]' },
  ...{ classification: [], country: 'US', source_id: 'wire', page_rank: 1, domain_url: 'wire.test', entities: {} },
  ...{ keywords: [], language: 'en', sentiment: 0 },
});

/** The model's members differ by seed, and are right only where it was shown both sources on its own question. */
function chat({ messages: [{ content: system }, { content: request }], seed, model }) {
  const [, event] = request.match(/event (\d)/);
  if (seed === undefined) return chatReply(`${system} event ${event}`, model);
  const isInformed = ['Web', 'Wire'].every((source) => new RegExp(`${source} on [^']*event ${event}`).test(request));
  return chatReply(`Probability: ${(isInformed ? 0.6 : 0.1) + seed / 10}`, model);
}

function answer({ url: { pathname, searchParams }, headers, json }, response) {
  if (pathname === '/v1/chat/completions') return chat(json);
  if (pathname === '/oauth2/token')
    return { access_token: TOKEN, token_type: 'bearer', expires_in: 3600, scope: 'news' };
  if (pathname === '/prices.json') return { small: { litellm_provider: 'openai', mode: 'chat' } };
  if (pathname.startsWith('/markets/')) return { price: 0.42 };
  if (pathname === '/tavily/search')
    return tavilyReply(json.query, [
      { url: 'https://web.test/1', title: json.query, text: `Web on ${json.query}`, published: PUBLISHED },
    ]);
  if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
  return { as_dicts: [article(searchParams.get('query'))], as_string: '', offset: 1 };
}

test('a bot on litellm, aiohttp, Tavily and AskNews is recorded, replayed a day later, and checked offline', async () => {
  const services = await loopback(answer);
  const scenario = {
    recording: 'r.db',
    questions: questions(3),
    pipeline: { python: `${join(ROOT, 'test/fixtures/python/forecast_bot.py')}:forecast`, interpreter: PYTHON },
    isolate: true,
    clock: 'recorded',
    configs: { base: { model: 'small', prompt: 'news on', aggregation: 'mean' } },
    evidence: {
      sources: [
        { provider: 'tavily', origin: `${services.origin}/tavily` },
        { provider: 'asknews', origin: services.origin },
      ],
    },
  };
  const folder = workspace({ 's.json': JSON.stringify(scenario) });
  // litellm's price list is pointed at loopback, and its other downloads are turned off. Its tokenizer is bundled.
  const turnedOff = ['ANTHROPIC_BETA_HEADERS', 'AUTOROUTER_PRESETS', 'BLOG_POSTS', 'POLICY_TEMPLATES'];
  const defaults = {
    SERVICES: services.origin,
    LITELLM_MODEL_COST_MAP_URL: `${services.origin}/prices.json`,
    ...Object.fromEntries(turnedOff.map((name) => [`LITELLM_LOCAL_${name}`, 'True'])),
    HF_HUB_OFFLINE: '1',
  };
  const run = async (command, env) => {
    const ran = await folder.run([command, 's.json', '--json', '--concurrency', '1'], { ...defaults, ...env });
    expect(ran.code, ran.stderr + ran.stdout).toBe(0);
    return ran.json();
  };
  const informed = Array(3).fill(expect.closeTo(0.7));

  expect(probabilities(await run('record', KEYS))).toEqual({ base: informed });
  const file = readFileSync(folder.path('r.db'), 'latin1');
  for (const secret of [...Object.values(KEYS), TOKEN]) expect(file).not.toContain(secret);

  services.requests.length = 0;
  scenario.configs.reworded = { extends: 'base', prompt: 'the latest about' };
  folder.write('s.json', JSON.stringify(scenario));
  const report = await run('replay', A_DAY_LATER);
  expect(probabilities(report)).toEqual({ base: informed, reworded: informed });
  expect(report.configs).toMatchObject([
    { evidence: { exact: 9 }, modelCalls: { replayed: 12, live: 0 } },
    { evidence: { exact: 3, pool: 6 }, modelCalls: { live: 12 } },
  ]);
  expect(new Set(services.requests.map(({ url }) => url.pathname))).toEqual(new Set(['/v1/chat/completions']));

  await services.stop();
  await run('check', A_DAY_LATER);
}, 600_000);
