import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { workspace } from './workspace.ts';

/** Everything that a user can edit in the study's files. */
export const UNEDITED = {
  prompt: 'Be brief.',
  /** How far the imported rule keeps the members' mean from one half. */
  pull: 1,
  /** In the helper file: 'plain', 'inverted', or 'reading', which also asks for a page. */
  helper: 'plain',
  /** The function below the scenario's default export turns the forecast round. */
  invertedBelow: false,
  /** The first two questions ask the opposite, and have the opposite outcomes. */
  negated: false,
  questions: 4,
  comments: 0,
};

export const questionsOf = ({ questions, negated }) =>
  Array.from({ length: questions }, (_, at) => {
    const isNegated = negated && at < 2;
    const text = `Will event ${at} ${isNegated ? 'fail' : 'happen'}?`;
    return { id: `q${at}`, text, asOf: '2026-02-01', outcome: (at + Number(isNegated)) % 2 };
  });

const helperFile = ({ helper, comments }, search, model) => `${'// A note.\n'.repeat(comments)}
const post = async (url, body) => {
  const headers = { 'content-type': 'application/json' };
  return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
};

export async function ask({ question, config }) {
  const { results } = await post('${search}/search', { query: question.id + ' ' + config.prompt });
  ${helper === 'reading' ? `await (await fetch('${search}/page/' + question.id)).text();` : ''}
  const texts = [config.prompt, question.text, ...results.map(({ content }) => content)];
  const messages = texts.map((content) => ({ role: 'user', content }));
  const { choices } = await post('${model}/v1/chat/completions', { model: config.model, messages });
  return ${helper === 'inverted' ? '1 - ' : ''}Number(choices[0].message.content);
}
`;

const ruleFile = ({ pull }) => `const PULL = ${pull};
export const rule = ([first, second]) => 0.5 + PULL * ((first + second) / 2 - 0.5);
`;

const scenarioFile = ({ invertedBelow, comments }, search) => `${'// A note.\n'.repeat(comments)}
import { ask } from './helper.ts';
import { rule } from './rule.ts';

export default {
  questions: 'questions.json',
  recording: 'study.db',
  pipeline: async (input) => finish(await ask(input)),
  evidence: { sources: [{ provider: 'tavily', origin: '${search}' }] },
  configs: {
    base: { model: 'small', prompt: { file: 'prompt.md' }, members: 2, aggregation: rule },
    other: { model: 'small', prompt: 'Think it over.', members: 2 },
  },
  gate: { failOn: 'change' },
};

function finish(probability) {
  return ${invertedBelow ? '1 - ' : ''}probability;
}
`;

function searchReply({ url, json }) {
  if (!json) return { page: url.pathname };
  const documents = [1, 2].map((rank) => ({
    url: `https://news.invalid/${encodeURIComponent(json.query)}/${rank}`,
    title: `Report ${rank}`,
    text: `Report ${rank} on ${json.query}`,
  }));
  return tavilyReply(json.query, documents);
}

/**
 * A study in real files, on loopback servers. `answer(text)` is the model's probability for a question's text, and
 * `save(changes)` writes the files as they are with those changes. Whoever starts it calls `stop`.
 */
export async function editableStudy(answer) {
  const search = await loopback(searchReply, { shared: true });
  const model = await loopback(({ json }) => chatReply(answer(json.messages[1].content), json.model), { shared: true });
  const folder = workspace({}, { shared: true });

  function save(changes = {}) {
    const files = { ...UNEDITED, ...changes };
    folder.write('prompt.md', files.prompt);
    folder.write('questions.json', JSON.stringify(questionsOf(files)));
    folder.write('helper.ts', helperFile(files, search.origin, model.origin));
    folder.write('rule.ts', ruleFile(files));
    folder.write('scenario.ts', scenarioFile(files, search.origin));
  }
  async function stop() {
    await Promise.all([search.stop(), model.stop()]);
    folder.remove();
  }

  save();
  const { path } = folder;
  return { scenario: path('scenario.ts'), recording: path('study.db'), path, search, model, save, stop };
}
