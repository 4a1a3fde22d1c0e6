// node bench/replay.mjs [searches...]: `samefacts check` beside other replay tools, on searches of 20 KB.
import { constants } from 'node:buffer';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, here, interleaved, measure, mustMeasure } from './replay/measure.mjs';
import { replyTo, startSearchServer } from './replay/search-server.mjs';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000, 100_000];
const PEERS = ['SnapshotAgent', 'Polly', 'nock'];
/** A short run is at the mercy of the machine's other work, so it is repeated more often. */
const roundsFor = (searches) => (searches <= 1000 ? 25 : searches <= 10_000 ? 9 : 3);
const PEER_LIMIT_MS = 60_000;
const SCENARIO = here('scenario.mjs');
const BODY_BYTES = replyTo('a query').length;

const times = (ratio) => `${ratio.toFixed(2)}x`;

async function benchmark(searches, folder) {
  const server = await startSearchServer();
  const env = { BENCH_ORIGIN: server.origin, BENCH_SEARCHES: searches, BENCH_FOLDER: folder };
  const ours = (...args) => mustMeasure([CLI, ...args], { env });
  const peer = (name, mode, limitMs) => measure([here('peers.mjs'), name, mode], { env, limitMs });
  const recording = join(folder, 'samefacts.db');

  // Each peer reads its recording as one JSON text, and no text can be that long.
  const loadable = searches * BODY_BYTES < constants.MAX_STRING_LENGTH ? PEERS : [];
  const commands = { record: await ours('record', SCENARIO) };
  const bare = await mustMeasure([here('peers.mjs'), 'interception'], { env });
  const contestants = { samefacts: () => ours('check', SCENARIO) };
  for (const name of [...loadable, 'floor']) {
    const recorded = await peer(name, 'record');
    contestants[name] = () => (recorded.failed ? recorded : peer(name, 'replay', name === 'floor' ? 0 : PEER_LIMIT_MS));
  }
  server.stop();
  const size = statSync(recording).size;
  const results = await interleaved(contestants, roundsFor(searches));
  commands.replay = await ours('replay', SCENARIO);
  commands.verify = await ours('verify', recording);
  commands.export = await ours('export', recording, '--output', join(folder, 'export.jsonl'));

  const { samefacts } = results;
  console.log(`\n${searches.toLocaleString('en')} searches of ${BODY_BYTES.toLocaleString('en')} bytes`);
  const row = ({ failed, ms, firstMs, megabytes }) =>
    failed
      ? { seconds: failed }
      : {
          seconds: (ms / 1000).toFixed(2),
          'time / ours': times(ms / samefacts.ms),
          'first response, s': (firstMs / 1000).toFixed(2),
          'peak MB': Math.round(megabytes),
          'memory / ours': times(megabytes / samefacts.megabytes),
        };
  console.table(Object.fromEntries(Object.entries(results).map(([name, result]) => [name, row(result)])));
  if (loadable.length === 0)
    console.log(`${PEERS.join(', ')}: left out, since a recording of this size cannot be loaded.`);
  console.log(
    `Peak MB: ${Object.entries(commands)
      .map(([name, { megabytes }]) => `${name} ${Math.round(megabytes)}`)
      .join(', ')}`,
  );
  console.log(
    `Recording: ${((commands.record.cpuMs - bare.cpuMs) / searches).toFixed(2)} ms of CPU an exchange above bare interception`,
  );
  console.log(`The file is ${((100 * size) / (searches * BODY_BYTES)).toFixed(1)}% of its raw bodies`);
  return { searches, ...samefacts };
}

let previous;
for (const searches of SIZES) {
  const folder = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
  const result = await benchmark(searches, folder).finally(() => rmSync(folder, { recursive: true }));
  if (previous) {
    const perRequest = ({ ms, firstMs, searches }) => (ms - firstMs) / searches;
    const growth = `time a request ${times(perRequest(result) / perRequest(previous))}, first response ${times(result.firstMs / previous.firstMs)}`;
    console.log(`Against ${previous.searches.toLocaleString('en')} searches: ${growth}`);
  }
  previous = result;
}
