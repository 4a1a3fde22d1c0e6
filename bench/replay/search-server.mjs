// A loopback search engine in Tavily's format. Its simulated text is seeded, and compresses about as news does.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const BODY_BYTES = 20_000;
const RESULTS = 10;

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const LETTERS = 'eeeeeeetttttaaaaooooiiiinnnnssshhhrrrddllcumwfgypbvk';
const spell = seeded(1);
const WORDS = Array.from({ length: 2000 }, (_, rank) =>
  Array.from(
    { length: 2 + Math.floor(Math.log2(rank + 1) * 0.6) },
    () => LETTERS[Math.floor(spell() * LETTERS.length)],
  ).join(''),
);

/** Word frequencies fall off as 1 / rank. */
function prose(random, characters) {
  let text = '';
  while (text.length < characters) text += `${WORDS[Math.floor(WORDS.length ** random()) - 1]} `;
  return text.trim();
}

export function replyTo(query, bytes = BODY_BYTES) {
  const random = seeded([...query].reduce((hash, letter) => (Math.imul(hash, 131) + letter.charCodeAt(0)) >>> 0, 7));
  const results = Array.from({ length: RESULTS }, (_, rank) => ({
    url: `https://news.example/2026/${prose(random, 50).replaceAll(' ', '-')}`,
    title: prose(random, 55),
    content: prose(random, bytes / RESULTS - 230),
    score: 1 / (rank + 1),
    published_date: 'Mon, 09 Feb 2026 09:05:03 GMT',
  }));
  return JSON.stringify({ query, images: [], response_time: 0.5, results });
}

export async function startSearchServer(bytes) {
  const server = createServer(async (request, response) => {
    response.setHeader('content-type', 'application/json').end(replyTo((await json(request)).query, bytes));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, stop };
}
