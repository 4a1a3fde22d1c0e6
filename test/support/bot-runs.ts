import { readFileSync } from 'node:fs';
import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { reference, workspace } from './workspace.ts';

export const botRuns = (name) =>
  readFileSync(reference(`bot-runs/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const PIPELINE = `
import { readFileSync } from 'node:fs';
import { tavily } from '@tavily/core';
import OpenAI from 'openai';

const { search, model, queries } = JSON.parse(readFileSync(new URL('plan.json', import.meta.url), 'utf8'));
const openai = new OpenAI({ apiKey: 'sk-planted-0123456789', baseURL: model + '/v1' });

export default async function pipeline({ question, config, member }) {
  const searcher = tavily({ apiKey: 'tvly-planted-0123456789', apiBaseURL: search + '/' + question.id });
  const urls: string[] = [];
  for (const query of queries[config.params.queries][question.id] ?? []) {
    const { results } = await searcher.search(query, { maxResults: 20 });
    urls.push(...results.map(({ url }) => url));
  }
  const content = JSON.stringify({ id: question.id, member, urls });
  const reply = await openai.chat.completions.create({ model: config.model, messages: [{ role: 'user', content }] });
  return Number(reply.choices[0].message.content);
}`;

const scenario = (search) => `
const single = (member) => ({ extends: 'mean', aggregation: { rule: 'single', member } });
export default {
  questions: ${JSON.stringify(reference('bot-runs/questions.jsonl'))},
  recording: 'bot-runs.db',
  pipeline: './pipeline.ts',
  evidence: { sources: [{ provider: 'tavily', origin: '${search}' }] },
  configs: {
    mean: { model: 'panel', members: 5, params: { queries: 'recorded' } },
    median: { extends: 'mean', aggregation: 'median' },
    'neyman-0.3': { extends: 'mean', aggregation: { rule: 'neyman', correlation: 0.3 } },
    'geometric-odds': { extends: 'mean', aggregation: 'geometric-odds' },
    ...Object.fromEntries([0, 1, 2, 3, 4].map((member) => ['member-' + member, single(member)])),
    reworded: { extends: 'mean', members: 1, params: { queries: 'other' } },
  },
};`;

/**
 * The real bot's searches and forecasts behind two loopback servers, and a workspace whose scenario.ts reads them
 * through the official SDKs. Call `remove` when done.
 */
export async function botStudy() {
  const [searches, forecasts] = [botRuns('searches'), botRuns('forecasts')];
  // One query was asked for two questions, with other results, so the question's id is in the path.
  const search = await loopback(
    ({ json, url }) =>
      tavilyReply(
        json.query,
        searches.find(({ question, query }) => query === json.query && url.pathname === `/${question}/search`)
          .documents,
      ),
    { shared: true },
  );
  const model = await loopback(
    ({ json }) => {
      const { id, member } = JSON.parse(json.messages[0].content);
      return chatReply(forecasts.find(({ question }) => question === id).probabilities[member], json.model);
    },
    { shared: true },
  );
  const recorded = {};
  for (const { question, query } of searches) recorded[question] = [...(recorded[question] ?? []), query];
  const other = Object.fromEntries(botRuns('other-queries').map(({ question, queries }) => [question, queries]));
  const plan = JSON.stringify({ search: search.origin, model: model.origin, queries: { recorded, other } });
  const folder = workspace(
    { 'plan.json': plan, 'pipeline.ts': PIPELINE, 'scenario.ts': scenario(search.origin) },
    { shared: true },
  );
  const remove = async () => {
    await Promise.all([search.stop(), model.stop()]);
    folder.remove();
  };
  return { ...folder, search, model, remove };
}
