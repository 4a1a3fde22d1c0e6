// A service whose every request makes two searches of 20 KB and a model call, against a loopback server.
// node service.mjs <recording or "-" for no capture> <requests> [flush every] [pause in ms]
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { openCapture } from '../../dist/capture/index.js';

const [recording, requests, flushEvery = 0, pauseMs = 0] = process.argv.slice(2);

const result = () => ({
  url: `https://news.example/${randomBytes(4).toString('hex')}`,
  title: 'News',
  content: randomBytes(2000).toString('hex'),
});
const upstream = createServer((request, response) => {
  const chat = { model: 'small', choices: [{ message: { role: 'assistant', content: '0.4' } }] };
  const reply = request.url === '/search' ? { query: '', results: Array.from({ length: 5 }, result) } : chat;
  request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)));
});
await once(upstream.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${upstream.address().port}`;
const post = async (path, body) => (await fetch(origin + path, { method: 'POST', body: JSON.stringify(body) })).json();

async function pipeline({ question }) {
  const found = [
    await post('/search', { query: question.text }),
    await post('/search', { query: `${question.text} odds` }),
  ];
  const messages = [{ role: 'user', content: found.map(({ results }) => results[0].content).join() }];
  return Number((await post('/v1/chat/completions', { model: 'small', messages })).choices[0].message.content);
}

const errors = new Set();
const scenario = {
  recording,
  cumulative: true,
  configs: { live: {} },
  evidence: { sources: [{ provider: 'tavily', origin }] },
};
const capture =
  recording === '-' ? undefined : await openCapture(scenario, { onError: ({ message }) => errors.add(message) });
const millisecondsOf = ({ user, system }) => (user + system) / 1000;
const [times, cpuTimes] = [[], []];
let answered = 0;
const cpuBefore = process.cpuUsage();
for (let at = 1; at <= requests; at++) {
  const question = { id: `q${at}`, text: `Will event ${at} happen?` };
  const [before, cpu] = [performance.now(), process.cpuUsage()];
  answered += (await (capture ? capture.trial(question, pipeline) : pipeline({ question }))) === 0.4;
  times.push(performance.now() - before);
  cpuTimes.push(millisecondsOf(process.cpuUsage(cpu)));
  if (at % flushEvery === 0) await capture?.flush();
  if (pauseMs > 0) await pause(Number(pauseMs));
}
const counts = await capture?.close();
const cpuMs = millisecondsOf(process.cpuUsage(cpuBefore)) / requests;
upstream.close();
upstream.closeAllConnections();
const [median, cpuMedian] = [times, cpuTimes].map((all) => all.sort((a, b) => a - b)[all.length >> 1]);
console.log(JSON.stringify({ answered, median, cpuMedian, cpuMs, counts, errors: [...errors] }));
