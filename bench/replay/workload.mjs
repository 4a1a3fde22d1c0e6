// The work that every contestant does: ten searches a question, one after another, each a POST whose JSON is parsed.
export const SEARCHES_A_QUESTION = 10;
export const CONCURRENCY = 8;

let firstResponseMs;

export function requestFor(question, search) {
  return JSON.stringify({ query: `news on topic ${question}, angle ${search}`, max_results: 10 });
}

export async function research(origin, question, fetcher = fetch) {
  let characters = 0;
  for (let search = 0; search < SEARCHES_A_QUESTION; search++) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: requestFor(question, search),
    };
    const { query, results } = await (await fetcher(`${origin}/search`, init)).json();
    if (!query.endsWith(`topic ${question}, angle ${search}`)) throw new Error('a request got the wrong answer');
    firstResponseMs ??= performance.now();
    for (const { content } of results) characters += content.length;
  }
  return (characters % 97) / 100;
}

export async function researchAll(origin, searches, fetcher) {
  const queue = Array(searches / SEARCHES_A_QUESTION).keys();
  const worker = async () => {
    for (const question of queue) await research(origin, question, fetcher);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, worker));
}

export const firstResponse = () => firstResponseMs;
