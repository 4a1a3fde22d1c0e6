import { expect } from 'vitest';
import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { workspace } from './workspace.ts';

export const EXAMPLE_KEYS = {
  TAVILY_API_KEY: 'tvly-Hn4Vb7Qs20XkLp93Wd6R',
  OPENAI_API_KEY: 'sk-Jt58Cw1Ze74YmAq06Uf3Bx',
};

function stream(response, text) {
  const send = (chunk) => response.write(`data: ${JSON.stringify({ id: 'c', model: 'stand-in', ...chunk })}\n\n`);
  response.setHeader('content-type', 'text/event-stream');
  for (const content of text.split(/(?<= )/)) send({ choices: [{ index: 0, delta: { content } }] });
  send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } });
  return response.end('data: [DONE]\n\n');
}

/**
 * Takes one of the Tavily and OpenAI examples through its own instructions, with both APIs routed to loopback.
 * `write(folder, live)` writes the scenario and gives its name. The sceptic words its query its own way.
 */
export async function runExample(write) {
  const search = await loopback(({ json }) =>
    tavilyReply(json.query, [{ url: 'https://news.test/rates', title: 'Rates', text: 'Odds ☃ 0.8' }]),
  );
  const model = await loopback(({ json }, response) => {
    const [system, user] = json.messages.map(({ content }) => content);
    const isSceptic = system.includes('base rate');
    const odds = Number(/Odds ☃ ([\d.]+)/.exec(user)?.[1]) - (isSceptic ? 0.3 : 0);
    const text = user.includes('search query') ? `${isSceptic ? 'past' : 'next'} rates` : `So. Probability: ${odds}`;
    return json.stream ? stream(response, text) : chatReply(text);
  });
  const keys = Object.entries(EXAMPLE_KEYS);
  const folder = workspace({ '.env': keys.map((pair) => pair.join('=')).join('\n') });
  const live = { routes: { 'https://api.tavily.com': search.origin, 'https://api.openai.com': model.origin } };
  const scenario = write(folder, live);
  const noKeys = { TAVILY_API_KEY: undefined, OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined };
  const run = async (command, ...flags) => {
    const result = await folder.run([command, scenario, '--json', '--recording', 'rates.db', ...flags], noKeys);
    expect(result.code, result.stderr + result.stdout).toBe(0);
    return result.json();
  };

  expect((await run('record', '--env-file', '.env')).reproduction.faults).toEqual([]);
  expect(search.requests[0].headers.authorization).toBe(`Bearer ${EXAMPLE_KEYS.TAVILY_API_KEY}`);
  await search.stop();
  const { configs } = await run('replay', '--env-file', '.env');
  // Three questions of each outcome, so 0.8 throughout scores (0.04 + 0.64) / 2.
  expect(configs).toMatchObject([
    { brier: expect.closeTo(0.34), evidence: { exact: 6 }, modelCalls: { live: 0, replayed: 12 } },
    { brier: expect.closeTo(0.25), evidence: { pool: 6 }, modelCalls: { live: 12 }, tokens: { input: 1200 } },
  ]);
  await model.stop();
  expect((await run('check', '--config', 'sceptic')).gate.passed).toBe(true);
  return { model };
}
