import { record } from '../../src/commands/record.ts';
import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { questionsOf } from './runs.ts';
import { workspace } from './workspace.ts';

export const QUESTIONS = questionsOf(20);

/** It gives what the document says will happen 0.6, plus 0.1 for the big model and 0.2 for the careful prompt. */
function reply({ json: { model, messages } }) {
  const right = 0.6 + (model === 'big' ? 0.1 : 0) + (messages[0].content === 'careful' ? 0.2 : 0);
  return chatReply(messages[1].content === 'yes' ? right : 1 - right, model);
}

/** A recorded study on loopback servers, with its search server stopped. `scenario` gives it with other settings. */
export async function recordedStudy(configs, settings = {}) {
  const search = await loopback(({ json: { query } }) =>
    tavilyReply(query, [
      { url: `https://news.test/${query}`, title: query, text: Number(query.slice(1)) % 2 ? 'yes' : 'no' },
    ]),
  );
  const model = await loopback(reply);
  const folder = workspace();
  const post = async (url, body) =>
    (
      await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
    ).json();

  async function pipeline({ question, config }) {
    const { results } = await post(`${search.origin}/search`, { query: question.id });
    const messages = [config.prompt, results[0].content].map((content) => ({ role: 'user', content }));
    const { choices } = await post(`${model.origin}/v1/chat/completions`, { model: config.model, messages });
    return Number(choices[0].message.content);
  }

  const recording = folder.path('study.db');
  const evidence = { sources: [{ provider: 'tavily', origin: search.origin }] };
  const scenario = (changes = {}) => ({
    questions: QUESTIONS,
    recording,
    pipeline,
    evidence,
    configs,
    ...settings,
    ...changes,
  });
  await record(scenario());
  await search.stop();
  return { scenario, recording, model, folder };
}
