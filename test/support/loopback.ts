import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A real HTTP server on loopback. `answer(request, response)` either writes the response itself or returns a value
 * to send as JSON. `requests` lists what arrived. It stops when the test ends, or by `stop` outside a test.
 */
export async function loopback(answer, { shared = false } = {}) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming);
    const json = incoming.headers['content-type']?.includes('json') && body.length ? JSON.parse(body) : undefined;
    const request = {
      method: incoming.method,
      url: new URL(incoming.url, origin),
      headers: incoming.headers,
      body,
      json,
    };
    requests.push(request);
    const value = await answer(request, response);
    if (value === undefined || value === response) return;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(value));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const stop = () =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  if (!shared) onTestFinished(stop);
  return { origin, requests, stop };
}

/** A Tavily reply that holds `documents` ({ url, title, text, published }). */
export const tavilyReply = (query, documents) => ({
  query,
  images: [],
  response_time: 0.1,
  results: documents.map(({ url, title, text, published }, rank) => ({
    url,
    title,
    content: text,
    score: 1 / (rank + 1),
    ...(published && { published_date: published }),
  })),
});

/** An OpenAI chat reply that says `content`. */
export const chatReply = (content, model = 'stand-in') => ({
  id: 'chatcmpl-1',
  object: 'chat.completion',
  created: 0,
  model,
  choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: String(content) } }],
  usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
});
