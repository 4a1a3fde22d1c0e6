// A simulated tournament: questions open every day, stay open for some days, and the news about them changes daily.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { generator } from '../verdicts/worlds.mjs';

const dateOf = (day) => new Date(Date.UTC(2026, 0, day, 9)).toISOString();

/** The question's text holds its number, which is all that the search server needs. */
function questionOf(number, { perDay, daysOpen }) {
  const { normal, uniform } = generator(number + 1);
  const [odds, opens] = [1.5 * normal(), 1 + Math.floor(number / perDay)];
  const outcome = Number(uniform() < 1 / (1 + Math.exp(-odds)));
  return { id: `q${number}`, text: `Will event ${number} happen?`, odds, outcome, opens, closes: opens + daysOpen - 1 };
}

function scenarioText(origin, settings) {
  return `const post = async (path, body) =>
  (await fetch('${origin}' + path, { method: 'POST', body: JSON.stringify(body) })).json();
export default {
  recording: 'tournament.db',
  simulated: true,
  evidence: { sources: [{ provider: 'tavily', origin: '${origin}' }] },
  configs: { bot: { prompt: 'Read 1.' }, shadow: { prompt: 'Read 5.' } },
  async pipeline({ question, config }) {
    const { results } = await post('/search', { query: question.text });
    const content = [config.prompt, ...results.map((result) => result.content)].join(' ');
    const { choices } = await post('/v1/chat/completions', { model: 'small', messages: [{ role: 'user', content }] });
    return Number(choices[0].message.content);
  },
  ...${JSON.stringify(settings)},
};
`;
}

function reply(path, body, day, shape) {
  if (path === '/search') {
    const number = Number(/\d+/.exec(body.query)[0]);
    const { normal } = generator(1000 * number + day);
    const signals = Array.from({ length: 5 }, () => (questionOf(number, shape).odds + 3 * normal()).toFixed(2));
    const results = signals.map((signal, rank) => ({
      url: `https://news.example/${number}/${day}/${rank}`,
      title: 'News',
      content: `Signal ${signal}.`,
    }));
    return { query: body.query, results };
  }
  const [count, ...signals] = body.messages[0].content.match(/-?\d+(\.\d+)?/g).map(Number);
  const odds = signals.slice(0, count).reduce((a, b) => a + b) / (count + 1);
  return {
    model: 'small',
    choices: [{ message: { role: 'assistant', content: (1 / (1 + Math.exp(-odds))).toFixed(3) } }],
  };
}

/** Starts its server and writes `scenario.mjs`. `begin(day)` moves the news on, and lists that day's open questions. */
export async function tournament(folder, shape) {
  const state = { day: 0, calls: 0, onCall: undefined };
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    state.calls++;
    if (!body || state.onCall?.(request.url, response)) return;
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify(reply(request.url, body, state.day, shape)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const write = (name, settings) => {
    writeFileSync(join(folder, name), scenarioText(origin, settings));
    return join(folder, name);
  };
  const upTo = (day) => Array.from({ length: shape.perDay * day }, (_, number) => questionOf(number, shape));
  return {
    state,
    write,
    scenario: write('scenario.mjs', { cumulative: true, questions: 'today.json' }),
    recording: join(folder, 'tournament.db'),
    begin(day) {
      state.day = day;
      const open = upTo(day).filter(({ closes }) => closes >= day);
      const listed = open.map(({ id, text, odds, closes }) => ({
        ...{ id, text, asOf: dateOf(day), resolvesAt: dateOf(closes + 1) },
        market: Number((1 / (1 + Math.exp(-odds))).toFixed(2)),
      }));
      writeFileSync(join(folder, 'today.json'), JSON.stringify(listed));
      return listed;
    },
    /** Of the questions that closed by the end of this day. */
    outcomes: (day) => upTo(day).flatMap(({ id, outcome, closes }) => (closes <= day ? { id, outcome } : [])),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
