import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { compare } from '../../src/commands/compare.ts';
import { record } from '../../src/commands/record.ts';
import { resolve } from '../../src/commands/resolve.ts';
import { listRuns } from '../../src/commands/runs.ts';
import { verify } from '../../src/commands/verify.ts';
import { copyOfFixture, query, study } from '../support/sample-study.ts';
import { CLI, ROOT, workspace } from '../support/workspace.ts';

const execute = (program, args, options = {}) =>
  promisify(execFile)(program, args, options).catch((failure) => failure);
const script = (name, ...args) => execute(process.execPath, [join(ROOT, 'scripts', name), ...args]);
const filesOf = (dir) => readdirSync(dir).filter((name) => name.startsWith('sample.db'));
const onUnix = test.skipIf(process.platform === 'win32');

test('kills at seeded moments lose nothing', { tags: ['slow'] }, async () => {
  expect((await script('kill-while-recording.mjs', '--kills', '4')).stdout).toMatch(/^4 kills: 0 lost/);
});

test('seeded single-byte changes are reported or harmless', { tags: ['slow'] }, async () => {
  expect((await script('change-bytes.mjs', '--changes', '12')).stdout).toMatch(/^12 changes to \d+ bytes: 0 changed/);
});

onUnix.each(['SIGINT', 'SIGKILL'])(
  'after %s the run is marked and never compared, and the same command resumes',
  async (signal) => {
    let running;
    const { scenarioFile, path, dir, run, server } = await study({
      spoil: (line) => line.includes('q2') && running?.child.kill(signal),
    });
    const command = ['record', scenarioFile(), '--concurrency', '1'];
    running = run(command);
    expect(await running).toMatchObject(signal === 'SIGINT' ? { code: 130 } : { signal });
    running = undefined;

    expect((await listRuns(path('sample.db'))).runs).toMatchObject([{ status: 'unfinished', accepted: false }]);
    await expect(compare(path('sample.db'))).rejects.toThrow(/no finished run/i);
    expect(await verify(path('sample.db'))).toMatchObject({ ok: true, notes: [expect.stringContaining('unfinished')] });
    expect(filesOf(dir)).toEqual(['sample.db']);
    server.asked.length = 0;
    expect((await run(command)).code).toBe(0);
    expect(server.asked.filter((line) => !/q[23]/.test(line))).toEqual([]);
    expect((await compare(path('sample.db'))).configs[0].questions).toBe(4);
  },
);

onUnix('a full disk is explained, and the same command resumes once there is room', async () => {
  const { scenario, scenarioFile, path, server } = await study();
  const options = { questions: 12, seen: path('seen.txt') };
  await record(scenario('whole.db', { questions: 12 }));
  // One at a time, so that every exchange has its own commit and the log surely outgrows the limit.
  const command = [process.execPath, CLI, 'record', scenarioFile(options), '--concurrency', '1'];
  const full = await execute('bash', ['-c', 'ulimit -f 600; exec "$@"', 'bash', ...command]);
  expect(full).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('the disk may be full') });
  const finished = readFileSync(options.seen, 'utf8').split('\n').slice(0, -1);
  expect(finished.length).toBeGreaterThan(0);

  expect((await verify(path('sample.db'))).damage).toEqual([]);
  server.asked.length = 0;
  await record(scenario('sample.db', options));
  expect(server.asked.filter((line) => finished.includes(line))).toEqual([]);
  expect((await verify(path('sample.db'))).evidenceDigest).toBe((await verify(path('whole.db'))).evidenceDigest);
});

test('while one command writes, a second writer is refused and a reader is served', async () => {
  let meanwhile;
  const { scenarioFile, path, run } = await study({
    async spoil(line) {
      if (!line.startsWith('/page/q3')) return;
      const second = await resolve(path('sample.db'), [{ id: 'q0', outcome: 1 }]).catch((error) => error.message);
      meanwhile = { second, verified: await verify(path('sample.db')) };
    },
  });
  expect((await run(['record', scenarioFile()])).code).toBe(0);
  expect(meanwhile).toMatchObject({
    second: expect.stringContaining('being written by another'),
    verified: { ok: true },
  });
});

onUnix('a closed recording is one file, which is read without writing to it or beside it', async () => {
  const { scenario, path, dir } = await study();
  await record(scenario());
  expect(filesOf(dir)).toEqual(['sample.db']);
  expect(query(path('sample.db'), 'PRAGMA journal_mode')).toEqual([{ journal_mode: 'delete' }]);
  // Permissions do not bind root, so the times show that nothing was even tried.
  chmodSync(path('sample.db'), 0o444);
  chmodSync(dir, 0o555);
  onTestFinished(() => chmodSync(dir, 0o755));
  const times = () => [dir, path('sample.db')].map((one) => statSync(one, { bigint: true }).mtimeNs);
  const before = times();
  expect((await verify(path('sample.db'))).ok).toBe(true);
  expect((await compare(scenario())).trusted).toBe(true);
  expect(times()).toEqual(before);
});

test('200 parallel searches are each filed under their own question', async () => {
  const { scenario, path } = await study();
  async function pipeline({ question }) {
    await fetch('http://sample.invalid/search', { method: 'POST', body: JSON.stringify({ query: question.id }) });
    return 0.5;
  }
  const options = { questions: 200, pipeline, stages: {}, configs: { only: {} }, guards: false };
  await record(scenario('sample.db', options), { concurrency: 200 });
  const filed =
    'SELECT count(*) AS n FROM exchanges JOIN trials ON trials.id = trial WHERE query = exchanges.question AND query = trials.question';
  expect(query(path('sample.db'), filed)).toEqual([{ n: 200 }]);
});

test('600 documents of 1 MB are recorded, verified and replayed in bounded memory', {
  tags: ['slow'],
  timeout: 400_000,
}, async () => {
  const block = randomBytes(48).toString('base64');
  const result = (line) => ({ url: 'https://news.invalid/', title: line, content: block.repeat(16_384) });
  const { write, dir, server } = await study({
    spoil: (line, reply) => reply.end(JSON.stringify({ results: [result(line)] })),
  });
  write('peak.cjs', "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));");
  write(
    'large.mjs',
    `export default {
      recording: 'sample.db', configs: { only: {} }, live: { routes: { 'https://api.tavily.com': '${server.origin}' } },
      questions: Array.from({ length: 200 }, (_, id) => ({ id, text: 'Will it?', outcome: id % 2 })),
      async pipeline({ question }) {
        for (const query of ['a', 'b', 'c']) {
          const reply = await fetch('https://api.tavily.com/search', { method: 'POST', body: JSON.stringify({ query: query + question.id }) });
          if ((await reply.arrayBuffer()).byteLength < 2 ** 20) throw new Error('cut short');
        }
        return 0.5;
      },
    };`,
  );
  for (const command of [
    ['record', 'large.mjs'],
    ['verify', 'sample.db'],
    ['replay', 'large.mjs', '--offline'],
  ]) {
    const { code = 0, stderr } = await execute(process.execPath, ['-r', './peak.cjs', CLI, ...command], { cwd: dir });
    expect(code, stderr).toBe(0);
    expect(Number(/peak (\d+)/.exec(stderr)[1]) / 1024, command[0]).toBeLessThan(400);
  }
  expect(server.asked).toHaveLength(600);
});

test.each([
  [
    'a better-sqlite3 binary built for another Node',
    `process.dlopen = () => { throw Object.assign(new Error('compiled against a different Node.js version using NODE_MODULE_VERSION 108'), { code: 'ERR_DLOPEN_FAILED' }); };`,
    'npm rebuild better-sqlite3',
  ],
  [
    'an unsupported Node',
    "Object.defineProperty(process.versions, 'node', { value: '18.20.4' });",
    'this is Node 18.20.4, and samefacts needs 20',
  ],
])('%s is explained, with the fix', async (_, preload, fix) => {
  const space = workspace({ 'preload.cjs': preload });
  const { code, stderr } = await space.run(['verify', copyOfFixture(space)], { NODE_OPTIONS: '-r ./preload.cjs' });
  expect(code).toBe(2);
  expect(stderr).toContain(fix);
  expect(stderr).not.toMatch(/\n\s+at /);
});
