import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { check } from '../../src/commands/check.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { questions } from './study.ts';
import { ROOT, workspace } from './workspace.ts';

/** What a model makes of the reports in its prompt. With each question's own report, the Brier score is 0.01. */
export function reading(text) {
  const [yes, no] = [text.includes('It will happen'), text.includes('It will not happen')];
  if (yes === no) return 0.5;
  return yes ? 0.9 : 0.1;
}

/** A search that names an event gets the truth about it. Any other gets background. */
export function searchReply(query) {
  const event = Number(/event (\d+)/.exec(query)?.[1]);
  const truth = event % 2 === 0 ? 'It will happen.' : 'It will not happen.';
  const text = event ? `On event ${event}. ${truth}` : 'General background.';
  return tavilyReply(query, [{ url: `https://news.example/${event || 'all'}`, title: query, text }]);
}

/** From here to the end of the test, it is so many hours later, in that time zone. */
export function travel(hours, zone = 'Asia/Tokyo') {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000, shouldAdvanceTime: true });
  vi.stubEnv('TZ', zone);
  onTestFinished(() => vi.useRealTimers().unstubAllEnvs());
}

/**
 * A study of the agent in `agent.ts`, which may import `./clients.ts` and the packages installed here. Each command
 * loads the agent anew, as a new process would, and may override parts of the scenario.
 */
export async function agentStudy(agent, settings = {}, files = {}) {
  const web = await loopback(async ({ url, json }) => {
    await new Promise((resolve) => setTimeout(resolve, 3));
    return url.pathname === '/search' ? searchReply(json.query) : { page: url.pathname };
  });
  const model = await loopback(({ body }) => chatReply(reading(body.toString())));
  const folder = workspace({
    'agent.ts': agent,
    'clients.ts': `
      export const WEB = '${web.origin}';
      const post = async (url, body) => {
        const headers = { 'content-type': 'application/json' };
        const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
        if (!response.ok) throw new Error(await response.text());
        return response.json();
      };
      export const search = async (query, options) =>
        (await post(WEB + '/search', { query, ...options })).results.map(({ content }) => content).join(' ');
      export const chat = async (...parts) => {
        const messages = parts.map((content) => ({ role: 'user', content }));
        const reply = await post('${model.origin}/v1/chat/completions', { model: 'small', messages });
        return Number(reply.choices[0].message.content);
      };`,
    ...files,
  });
  symlinkSync(join(ROOT, 'node_modules'), folder.path('node_modules'));
  const scenario = ({ evidence, ...overrides } = {}) => ({
    questions: questions(12),
    recording: folder.path('study.db'),
    pipeline: folder.path('agent.ts'),
    configs: { base: {} },
    evidence: { sources: [{ provider: 'tavily', origin: web.origin }], ...evidence },
    ...settings,
    ...overrides,
  });
  const commandOf = (command) => (overrides, options) => command(scenario(overrides), options);
  return {
    ...folder,
    web,
    model,
    scenario,
    record: commandOf(record),
    replay: commandOf(replay),
    check: commandOf(check),
  };
}
