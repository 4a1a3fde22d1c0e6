// Sequential POSTs by Python's `requests` through the proxy, against the same client talking to a plain loopback server.
// Usage: [SAMEFACTS_PYTHON=python3] node bench/proxy.mjs [requests] [rounds]
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { listen, stopListening } from '../build/traffic/listen.js';
import { createAuthority } from '../build/traffic/proxy/authority.js';

const run = promisify(execFile);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const PYTHON = process.env.SAMEFACTS_PYTHON ?? 'python3';
const [COUNT = '1000', ROUNDS = '3'] = process.argv.slice(2);

if (!(await run(PYTHON, ['-c', 'import requests']).catch(() => false))) {
  console.log(`Skipped: ${PYTHON} cannot import requests. Name another Python in SAMEFACTS_PYTHON.`);
  process.exit(0);
}

const dir = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const [rateFile, trusted, scenario, recording] = ['rate', 'ca.pem', 's.json', 'r.db'].map((name) => join(dir, name));
const authority = await createAuthority();
writeFileSync(trusted, authority.certificate);
// The client meets the same small trust store, and no other proxy, with and without ours.
const inherited = Object.entries(process.env).filter(([name]) => !/proxy$/i.test(name));
const env = { ...Object.fromEntries(inherited), REQUESTS_CA_BUNDLE: trusted, NODE_EXTRA_CA_CERTS: trusted };

// Each search gets its own 20 KB, made beforehand so that the plain server does no work.
const replies = Array.from({ length: Number(COUNT) }, (_, n) => {
  const words = (rank) => Array.from({ length: 570 }, (_, i) => `w${((n + 1) * (rank + 3) * i * 7919) % 99991}`);
  const result = (rank) => ({ url: `https://news.test/${n}/${rank}`, title: 'News', content: words(rank).join(' ') });
  return Buffer.from(JSON.stringify({ query: `query ${n}`, results: [0, 1, 2, 3, 4].map(result) }));
});
function search(request, response) {
  let body = '';
  request.on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', () => response.setHeader('content-type', 'application/json').end(replies[body.match(/\d+/)[0]]));
}
const context = await authority.contextFor('localhost');
const servers = {
  http: createHttpServer(search),
  // With the default mark, Node may drop a quick client's connection: see src/traffic/proxy/tunnel.ts.
  https: createHttpsServer({ highWaterMark: 1 << 20, SNICallback: (_name, done) => done(null, context) }, search),
};

async function rate([program, ...args]) {
  await run(program, args, { env });
  return JSON.parse(readFileSync(rateFile, 'utf8'));
}
const samefacts = (...args) => [process.execPath, here('../dist/cli/main.js'), ...args, scenario];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

try {
  console.log(`${COUNT} searches of 20 KB, medians of ${ROUNDS} rounds. Target: at least 0.5 of the plain rate.`);
  for (const [scheme, server] of Object.entries(servers)) {
    const origin = `${scheme}://localhost:${await listen(server)}`;
    for (const how of ['post', 'session']) {
      const command = [PYTHON, here('proxy/post.py'), `${origin}/search`, how, COUNT, rateFile];
      const questions = [{ id: 'q', text: 'Will it?', outcome: 1 }];
      const evidence = { sources: [{ provider: 'tavily', origin }] };
      writeFileSync(
        scenario,
        JSON.stringify({ questions, recording, evidence, pipeline: { command }, configs: { only: {} } }),
      );
      rmSync(recording, { force: true });
      await rate(samefacts('record'));
      const rounds = [];
      for (let round = 0; round < Number(ROUNDS); round++) {
        const [plain, replayed] = [await rate(command), await rate(samefacts('replay', '--offline'))];
        rounds.push({ plain, replayed, ratio: replayed / plain });
      }
      const [plain, replayed, ratio] = ['plain', 'replayed', 'ratio'].map((key) => median(rounds.map((r) => r[key])));
      const name = `${scheme}, ${how === 'post' ? 'requests.post' : 'one Session'}`.padEnd(22);
      console.log(`${name} plain ${plain.toFixed(0)}/s, replayed ${replayed.toFixed(0)}/s, ratio ${ratio.toFixed(2)}`);
    }
  }
} finally {
  await Promise.all(Object.values(servers).map(stopListening));
  rmSync(dir, { recursive: true, force: true });
}
