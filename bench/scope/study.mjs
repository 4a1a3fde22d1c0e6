// A scenario over one world, whose engine answers in Tavily's format on loopback.
import { serveJson } from '../../build/simulation/json-server.js';

/** A configuration is named "way/reader". `undated` leaves the dates out of the results. */
export async function startStudy(world, { undated = false } = {}) {
  const server = await serveJson('/search', ({ query, max_results }) => ({
    query,
    results: world.engine(query, max_results).map(({ url, title, text, published }) => ({
      ...{ url, title, content: text, score: 1 },
      ...(published && !undated && { published_date: published }),
    })),
  }));
  async function pipeline({ question, config: { params } }) {
    const found = [];
    await world.search(params.way, question, async (query, max_results = 5) => {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' } };
      const response = await fetch('http://search.invalid/search', {
        ...init,
        body: JSON.stringify({ query, max_results }),
      });
      found.push(...(await response.json()).results);
    });
    return world.forecast(params.reader, question, found);
  }
  const configOf = (name) => [name, { params: { way: name.split('/')[0], reader: name.split('/')[1] } }];
  return {
    stop: server.stop,
    scenario: (recording, names) => ({
      questions: world.questions,
      recording,
      pipeline,
      configs: Object.fromEntries(names.map(configOf)),
      evidence: { sources: [{ provider: 'tavily', origin: 'http://search.invalid' }] },
      live: { routes: { 'http://search.invalid': server.origin } },
    }),
  };
}
