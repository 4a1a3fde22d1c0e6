// node peers.mjs <peer> <record|replay>: the workload through another tool, in a process of its own.
import { writeFileSync } from 'node:fs';
import { researchAll } from './workload.mjs';

const { BENCH_ORIGIN: origin, BENCH_FOLDER: folder } = process.env;
const searches = Number(process.env.BENCH_SEARCHES);
const [peer, mode] = process.argv.slice(2);
const records = mode === 'record';

const PEERS = {
  async SnapshotAgent() {
    const { SnapshotAgent, setGlobalDispatcher } = await import('undici');
    const agent = new SnapshotAgent({
      mode: records ? 'record' : 'playback',
      snapshotPath: `${folder}/snapshots.json`,
    });
    setGlobalDispatcher(agent);
    // Or else each of the first concurrent requests loads the whole file again.
    if (!records) await agent.loadSnapshots();
    await researchAll(origin, searches);
    if (records) await agent.saveSnapshots();
  },

  async Polly() {
    const modules = await Promise.all(
      ['core', 'adapter-fetch', 'persister-fs'].map((name) => import(`@pollyjs/${name}`)),
    );
    const [{ Polly }, adapter, persister] = modules.map((module) => module.default);
    const polly = new Polly('bench', {
      ...{ mode, recordIfMissing: false, logLevel: 'silent', adapters: [adapter], persister },
      persisterOptions: { fs: { recordingsDir: `${folder}/polly` } },
    });
    await researchAll(origin, searches);
    if (records) await polly.stop();
  },

  async nock() {
    const { default: nock } = await import('nock');
    if (records) nock.recorder.rec({ output_objects: true, dont_print: true });
    else nock.load(`${folder}/nock.json`);
    await researchAll(origin, searches);
    if (records) writeFileSync(`${folder}/nock.json`, JSON.stringify(nock.recorder.play()));
  },

  // No interception, no matching, no compression and no check: a bare Response, read from SQLite.
  async floor() {
    const { default: Database } = await import('better-sqlite3');
    const db = new Database(`${folder}/floor.db`);
    db.exec('CREATE TABLE IF NOT EXISTS replies (request TEXT PRIMARY KEY, body BLOB); BEGIN');
    const [read, write] = [
      db.prepare('SELECT body FROM replies WHERE request = ?').pluck(),
      db.prepare('INSERT INTO replies VALUES (?, ?)'),
    ];
    await researchAll(origin, searches, async (url, init) => {
      if (records) write.run(init.body, Buffer.from(await (await fetch(url, init)).arrayBuffer()));
      return new Response(read.get(init.body));
    });
    db.exec('COMMIT');
  },

  // Our own interceptors, MSW handler and live client, with nothing recognised, redacted or stored.
  async interception() {
    const { intercept } = await import('../../build/traffic/interception.js');
    const { LiveClient } = await import('../../build/traffic/live/live-client.js');
    const { IgnoredHosts } = await import('../../build/traffic/gateway/ignored-hosts.js');
    const through = new IgnoredHosts([], new LiveClient());
    intercept({ respond: (request) => through.pass(request), track() {} });
    await researchAll(origin, searches);
  },
};

await PEERS[peer]();
process.exit();
