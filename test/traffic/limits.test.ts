import { Readable } from 'node:stream';
import { deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { exportTraffic } from '../../src/commands/export.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { verify } from '../../src/commands/verify.ts';
import { copyOfFixture, query, study, tamper } from '../support/sample-study.ts';

const MEGABYTE = Buffer.alloc(2 ** 20, 'a');
const deep = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`;

function* forever() {
  for (;;) yield MEGABYTE;
}

const endless = (type) => (response) =>
  Readable.from(forever()).pipe(response.writeHead(200, { 'content-type': type }));
const bomb = (response) =>
  response.writeHead(200, { 'content-encoding': 'gzip' }).end(Buffer.concat(Array(4000).fill(gzipSync(MEGABYTE))));

test.each([
  ['a reply that never ends', 0, endless('text/html'), '64 MB'],
  ['a stream that never ends', 0, endless('text/event-stream'), '64 MB'],
  ['a reply that unpacks to 4 GB', 0, bomb, '64 MB'],
  ['a request of 65 MB', 65, (response) => response.end(), '64 MB'],
])('%s is refused by its limit, and never frozen', async (_, megabytes, answer, limit) => {
  const { scenario, path } = await study({ spoil: (_, response) => answer(response) });
  const body = Buffer.concat(Array(megabytes).fill(MEGABYTE));
  async function pipeline() {
    const response = await fetch('http://sample.invalid/large', { method: 'POST', body });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return 0.5;
  }
  const report = await record(scenario('sample.db', { pipeline, questions: 1, stages: {}, configs: { only: {} } }));
  expect(report.trusted).toBe(false);
  expect(JSON.stringify(report)).toContain(limit);
  expect(query(path('sample.db'), 'SELECT id FROM exchanges WHERE failure IS NULL')).toEqual([]);
  expect((await verify(path('sample.db'))).ok).toBe(true);
});

test('a request nested past the limit stops the run with that limit', async () => {
  const { scenario } = await study();
  const pipeline = () => fetch('http://sample.invalid/deep', { method: 'POST', body: deep });
  await expect(record(scenario('sample.db', { pipeline }))).rejects.toThrow('limit of 200 levels');
});

test('a search reply nested 100,000 deep is kept and exported, but adds nothing to the pool', async () => {
  const reply = `{"results":[{"url":"https://news.invalid/","content":"Odds","extra":${deep}}]}`;
  const { scenario, path } = await study({
    spoil: (line, response) => line.startsWith('/search') && response.end(reply),
  });
  const options = { questions: 1 };
  expect(JSON.stringify(await record(scenario('sample.db', options)))).toContain('limit of 200 levels');
  expect((await replay(scenario('sample.db', options))).trusted).toBe(false);
  expect((await exportTraffic(path('sample.db'), { output: path('all.jsonl'), format: 'jsonl' })).exchanges).toBe(2);
});

test('a stored body that claims to be vast is damage, and is not unpacked past the limit', async () => {
  const path = copyOfFixture();
  const data = deflateSync(Buffer.alloc(65 * 2 ** 20), { level: 1 }).toString('hex');
  tamper(path, `UPDATE bodies SET size = 1 << 40, data = x'${data}' WHERE rowid = 1`);
  expect((await verify(path)).damage[0]).toContain('fails its hash');
});
