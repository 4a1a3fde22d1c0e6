// A search API, a web page and a model on loopback. All are simulated, and each answer depends on the request alone.
import { hash } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const share = (key) => (hash('sha256', key, 'buffer').readUInt16BE() % 97) / 100 + 0.02;

function answer(path, body, size) {
  if (path.startsWith('/page/')) return { page: path, figure: share(path) };
  if (path === '/search') {
    const { query } = JSON.parse(body);
    const results = [0, 1].map((rank) => ({
      url: `https://news.invalid/${encodeURIComponent(query)}/${rank}`,
      title: `Report ${rank} on ${query}`,
      content: `Simulated. ${`The café puts ${query} at ${share(query + rank)}. `.repeat(size)}`,
      published_date: '2026-01-05',
    }));
    return { query, results };
  }
  const message = { role: 'assistant', content: share(body).toFixed(2) };
  return { model: 'stand-in', choices: [{ message }], usage: { prompt_tokens: 90, completion_tokens: 3 } };
}

/** `asked` lists each request as "path body". `spoil(line, response)` may answer one itself, and then returns true. */
export async function startSampleServer({ size = 3, spoil = () => false } = {}) {
  const asked = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    asked.push(`${request.url} ${body}`);
    response.setHeader('content-type', 'application/json');
    if (!(await spoil(asked.at(-1), response))) response.end(JSON.stringify(answer(request.url, body, size)));
  });
  // On a starved machine, closing an idle connection can race with its reuse, and fail a trial.
  server.keepAliveTimeout = 0;
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, asked, stop };
}
