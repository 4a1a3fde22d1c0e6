import { record } from '../../src/index.ts';
import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { workspace } from './workspace.ts';

export const post = (url, json) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) });

export const SEARCH = 'http://search.invalid/v2/search';
export const CHAT = 'http://search.invalid/v1/chat/completions';
export const chat = (content) => post(CHAT, { model: 'small', messages: [{ role: 'user', content }] });

const documentsOn = (topic) => [
  { url: `https://news.test/${topic}/polls`, title: 'Polls', text: `${topic} polls tighten`, published: '2024-01-02' },
  { url: `https://bank.test/${topic}/rates`, title: 'Rates', text: `${topic} rates fall`, published: '2024-03-04' },
];

/**
 * Two questions, each with one search, a page behind a redirect and a model call, and a third whose search found nothing.
 * Search and model share one origin. `upstream` keeps running, with its list of requests emptied.
 */
export async function smallRecording(settings = {}) {
  const folder = workspace({}, { shared: true });
  const upstream = await loopback(
    ({ url, json }, response) => {
      if (url.pathname === '/old') return response.writeHead(302, { location: 'http://pages.invalid/new.json' }).end();
      if (url.pathname === '/new.json') return { page: 'moved' };
      if (json.messages) return chatReply('0.7');
      return tavilyReply(json.query, json.query.startsWith('void') ? [] : documentsOn(json.query.split(' ')[0]));
    },
    { shared: true },
  );
  const scenario = {
    recording: folder.path('small.db'),
    questions: [
      { id: 'north', text: 'north', asOf: '2024-02-01', outcome: 1 },
      { id: 'south/é?', text: 'south', outcome: 0 },
      { id: 'void', text: 'void', outcome: 0 },
    ],
    async pipeline({ question }) {
      await (await post(SEARCH, { query: `${question.text} news` })).json();
      await (await fetch('http://pages.invalid/old')).json();
      return Number((await (await chat(question.text)).json()).choices[0].message.content);
    },
    configs: { only: {} },
    evidence: { sources: [{ provider: 'tavily', origin: 'http://search.invalid' }] },
    live: { routes: { 'http://search.invalid': upstream.origin, 'http://pages.invalid': upstream.origin } },
    ...settings,
  };
  await record(scenario);
  upstream.requests.length = 0;
  return { path: scenario.recording, scenario, upstream, remove: () => upstream.stop().then(folder.remove) };
}
