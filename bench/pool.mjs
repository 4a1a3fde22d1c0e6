// What a whole answer from the pool costs once its question's index is built: the fetch, ranking, and writing the reply.
// Then the memory that a very large pool takes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { record, replay } from '../dist/index.js';
import { CLI, here, mustMeasure } from './replay/measure.mjs';
import { replyTo, startSearchServer } from './replay/search-server.mjs';

const ANSWERS = 2000;
const folder = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const { origin, stop } = await startSearchServer();
const search = async (query) =>
  (await fetch(`${origin}/search`, { method: 'POST', body: JSON.stringify({ query, max_results: 10 }) })).json();

for (const searches of [3, 10, 30]) {
  const queries = Array.from({ length: searches }, (_, at) => `angle ${at}`);
  const titles = queries.flatMap((query) => JSON.parse(replyTo(query)).results.map(({ title }) => title));
  const scenario = (prompt, pipeline) => ({
    questions: [{ id: 'q', text: 'Will it happen?' }],
    recording: join(folder, `${searches}.db`),
    configs: { [prompt]: { prompt } },
    evidence: { sources: [{ provider: 'tavily', origin }] },
    pipeline: () => pipeline().then(() => 0.5),
  });
  await record(scenario('baseline', () => Promise.all(queries.map(search))));
  const times = [];
  const ask = async () => {
    for (let at = 0; at <= ANSWERS; at++) {
      await search(`${titles[at % titles.length]} ${at}`);
      times.push(performance.now());
    }
  };
  const { configs } = await replay(scenario('candidate', ask));
  if (configs[0].evidence.pool !== ANSWERS + 1) throw new Error('not every answer came from the pool');
  console.log(`A pool of ${titles.length} documents: ${((times.at(-1) - times[0]) / ANSWERS).toFixed(2)} ms an answer`);
}
stop();

const large = await startSearchServer(200_000);
const env = { BENCH_ORIGIN: large.origin, BENCH_SEARCHES: 500, BENCH_FOLDER: folder };
await mustMeasure([CLI, 'record', here('../pool/scenario.mjs')], { env }).finally(large.stop);
const { megabytes } = await mustMeasure([CLI, 'replay', here('../pool/scenario.mjs')], { env });
console.log(`A replay on a pool of 5,000 documents of 20 KB: ${Math.round(megabytes)} MB at its peak`);
rmSync(folder, { recursive: true });
