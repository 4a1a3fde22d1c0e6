// Small open models answer from a search of real passages. run.mjs starts their server and sets these variables.
// `samefacts check` needs neither, since a recording holds its questions and every reply.
import { defineScenario, type Pipeline } from 'samefacts';

const { REAL_MODEL_SERVER: server, REAL_MODEL_QUESTIONS: file } = process.env;

// Routed to the server, so that a recording does not depend on its port.
const MODEL = 'http://model.invalid';
const SEARCH = 'http://search.invalid';
const WORDS_OF_A_PASSAGE = 50;

type Passage = { url: string; title: string; content: string };

async function post(url: string, body: object) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return JSON.parse(await response.text());
}

const search = async (query: string): Promise<Passage[]> =>
  (await post(`${SEARCH}/search`, { query, max_results: 4 })).results;

const excerpt = ({ title, content }: Passage): string =>
  `${title}: ${content.split(/\s+/, WORDS_OF_A_PASSAGE).join(' ')}`;

/** The second search depends on what the model wrote, so any change to the model can change what is found. */
const pipeline: Pipeline<'text'> = async ({ question, config, member }) => {
  const { followUp, ...generation } = config.params;
  const ask = async (instruction: unknown, passages: Passage[]): Promise<string> => {
    const content = [...passages.map(excerpt), `${instruction} ${question.text}`].join('\n\n');
    const request = { model: config.model, messages: [{ role: 'user', content }], max_tokens: 20, seed: member };
    return (await post(`${MODEL}/v1/chat/completions`, { ...request, ...generation })).choices[0].message.content;
  };
  const first = (await search(question.text)).slice(0, 2);
  const query = followUp ? await ask(followUp, first) : `${question.text} ${await ask(config.prompt, first)}`;
  const unseen = (await search(query)).filter(({ url }) => !first.some((passage) => passage.url === url));
  return ask(config.prompt, [...first, ...unseen.slice(0, 2)]);
};

export default defineScenario({
  kind: 'text',
  ...(file && { questions: { file, columns: { outcome: 'references' }, fields: [] } }),
  recording: '../../.cache/real-model/frozen.db',
  pipeline,
  configs: {
    small: { model: 'google/flan-t5-small', prompt: 'Answer the question:', params: { temperature: 0 } },
    larger: { extends: 'small', model: 'google/flan-t5-base' },
    extractive: { extends: 'small', prompt: 'Copy the few words from the passages above that answer this question:' },
    vote: { extends: 'small', members: 3, params: { temperature: 0.7 } },
    reweighted: { extends: 'small', params: { head_weights: [1.5, 1.5, 1.5, 0.5, 0.5, 0.5] } },
    // The control: it runs the same hooks, and must give the baseline's answers.
    'unit-weights': { extends: 'small', params: { head_weights: [1, 1, 1, 1, 1, 1] } },
    'own-query': {
      extends: 'small',
      params: { followUp: 'Write a search query for the fact still needed to answer:' },
    },
  },
  gate: { metric: 'f1' },
  evidence: { sources: [{ provider: 'tavily', origin: SEARCH }] },
  live: { routes: server ? { [MODEL]: server, [SEARCH]: server } : {} },
});
