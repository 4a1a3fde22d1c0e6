import { record } from 'samefacts';
import { post } from '../support/judged-study.ts';
import { chatReply, loopback, tavilyReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { TRICKY } from './sample-reports.ts';

/** Each country's capital, and the city that comes to mind. */
const CITIES = {
  Australia: ['Canberra', 'Sydney'],
  Brazil: ['Brasília', 'Rio de Janeiro'],
  Canada: ['Ottawa', 'Toronto'],
  Japan: ['Tokyo', 'Tokyo'],
  Nigeria: ['Abuja', 'Lagos'],
  Peru: ['Lima', 'Lima'],
};
const SEARCH_TOOL = { type: 'function', function: { name: 'search', parameters: { query: { type: 'string' } } } };
const countryIn = (text) => Object.keys(CITIES).find((country) => text.includes(country));

function judge({ answer, references: [capital] }) {
  const passes = answer.includes(capital);
  const reason = passes
    ? `It names ${capital}.`
    : `The reference is ${capital}, and the answer names another. ${TRICKY}`;
  return chatReply(JSON.stringify({ reason, grade: passes ? 'pass' : 'fail' }), 'judge');
}

function model({ json: { model, messages } }) {
  if (model === 'judge') return judge(JSON.parse(messages[1].content));
  const country = countryIn(messages[1].content);
  const [capital, guess] = CITIES[country];
  if (messages.at(-1).role === 'tool') return chatReply(`${capital}, according to the atlas.`, model);
  if (!messages[0].content.includes('Search')) return chatReply(`${guess}, its best-known city.`, model);
  const call = {
    id: 'c1',
    type: 'function',
    function: { name: 'search', arguments: `{"query": "capital of ${country}"}` },
  };
  return { ...chatReply('', model), choices: [{ message: { role: 'assistant', content: null, tool_calls: [call] } }] };
}

function atlas({ json: { query } }) {
  const country = countryIn(query);
  const text = `The capital of ${country} is ${CITIES[country][0]}.`;
  return tavilyReply(query, [{ url: `https://atlas.example/${country}`, title: country, text }]);
}

/** An agent with a search tool answers in text, and a model judges it. Call `remove` when done. */
export async function answeringStudy() {
  const shared = { shared: true };
  const [chat, search, folder] = [await loopback(model, shared), await loopback(atlas, shared), workspace({}, shared)];
  async function pipeline({ question, config }) {
    const messages = [
      { role: 'system', content: config.prompt },
      { role: 'user', content: question.text },
    ];
    for (;;) {
      const reply = await post(`${chat.origin}/v1/chat/completions`, {
        model: 'small',
        messages,
        tools: [SEARCH_TOOL],
      });
      const { message } = reply.choices[0];
      const [call] = message.tool_calls ?? [];
      if (!call) return message.content;
      const { results } = await post(`${search.origin}/search`, JSON.parse(call.function.arguments));
      messages.push(message, { role: 'tool', tool_call_id: call.id, content: results[0].content });
    }
  }
  const scenario = {
    ...{ kind: 'text', recording: folder.path('answers.db'), pipeline, allowSilentTrials: true },
    questions: Object.entries(CITIES).map(([id, [outcome]]) => ({
      id,
      outcome,
      text: `What is the capital of ${id}?`,
    })),
    evidence: { sources: [{ provider: 'tavily', origin: search.origin }] },
    configs: {
      direct: { prompt: 'Answer in a few words.' },
      checked: { prompt: 'Search first. Answer in a few words.' },
    },
    scorers: { correct: { model: 'judge', baseUrl: `${chat.origin}/v1`, rubric: 'Names the capital.' } },
    gate: { metric: 'correct' },
  };
  try {
    await record(scenario, { configs: ['direct', 'checked'] });
    return folder;
  } finally {
    await Promise.all([chat.stop(), search.stop()]);
  }
}
