// No command may cost the user a file that they had, or leave one that they did not ask for.
import { spawnSync } from 'node:child_process';
import { copyFileSync, linkSync, readdirSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { importTraffic } from '../../src/commands/import.ts';
import { record } from '../../src/commands/record.ts';
import { verify } from '../../src/commands/verify.ts';
import { CLI, workspace } from '../support/workspace.ts';

const onUnix = describe.skipIf(process.platform === 'win32');
const contents = ({ dir, path }) =>
  Object.fromEntries(readdirSync(dir).map((name) => [name, readFileSync(path(name))]));

onUnix('--output', () => {
  const study = workspace(
    {
      'questions.csv': 'id,text,outcome\nq1,Will it rain?,1\nq2,Will it snow?,0\n',
      'prompt.md': 'Be careful.',
      'bot.mjs': `import rates from './rates.json' with { type: 'json' }; export default () => rates.rain;`,
      'rates.json': '{ "rain": 0.7 }',
      'study.json': JSON.stringify({
        questions: 'questions.csv',
        pipeline: './bot.mjs',
        recording: 'study.db',
        configs: { plain: {}, careful: { prompt: { file: 'prompt.md' } } },
      }),
    },
    { shared: true },
  );
  beforeAll(async () => {
    await record(study.path('study.json'));
    symlinkSync('prompt.md', study.path('link.md'));
    symlinkSync('study.db', study.path('recording.json'));
    linkSync(study.path('questions.csv'), study.path('hard-link.csv'));
  });
  afterAll(study.remove);

  test.each([
    'replay study.json --output questions.csv',
    'check study.json --config plain --output prompt.md',
    'compare study.json --output link.md',
    'compare study.json --output rates.json',
    'attribute study.json plain careful --output hard-link.csv',
    'replay study.json --output recording.json',
    'compare study.db --output recording.json',
    'compare study.db --output prompt.md',
    'export study.db --output questions.csv',
  ])('`%s` is refused, and changes nothing', async (command) => {
    const before = contents(study);
    const { code, stderr } = await study.run(command.split(' '));
    expect([code, stderr]).toEqual([2, expect.stringContaining('reads that file')]);
    expect(contents(study)).toEqual(before);
  });

  test("a YAML scenario's files are kept by a command on its recording, and any other table is replaced", async () => {
    const folder = workspace({
      'questions.csv': readFileSync(study.path('questions.csv')),
      'other.csv': 'a,b\n1,2\n',
      'bot.mjs': 'export default () => 0.7;',
      'study.yaml':
        '# Report: other.csv\nquestions: questions.csv\npipeline: bot.mjs\nrecording: r.db\nconfigs: { a: {} }',
    });
    await record(folder.path('study.yaml'));
    const exit = async (output) => (await folder.run(['compare', 'r.db', '--output', output])).code;
    expect(await exit('questions.csv')).toBe(2);
    await exit('other.csv');
    expect(readFileSync(folder.path('other.csv'), 'utf8')).toMatch(/config/);
  });

  test('a full disk keeps the previous report', () => {
    const folder = workspace({ 'report.json': 'the previous report' });
    const before = contents(folder);
    const table = workspace({ 'in.csv': 'question_id,config,probability,outcome\nq1,a,0.7,1\nq2,a,0.4,0\n' });
    const command = [process.execPath, CLI, 'score', table.path('in.csv'), '--output', folder.path('report.json')];
    const { stderr } = spawnSync('bash', ['-c', 'ulimit -f 1; exec "$@"', 'bash', ...command], { encoding: 'utf8' });
    expect(stderr).toMatch(/report\.json was not written.*EFBIG/);
    expect(contents(folder)).toEqual(before);
  });
});

onUnix('Ctrl-C', { tags: ['slow'] }, () => {
  // Large enough that each command is still writing when the signal comes.
  const entries = Array.from({ length: 1500 }, (_, at) => ({
    startedDateTime: '2024-01-01T00:00:00Z',
    time: 1,
    request: { method: 'GET', url: `https://news.test/${at}`, headers: [] },
    response: { status: 200, headers: [], content: { mimeType: 'text/plain', text: `story ${at} `.repeat(200) } },
  }));
  const har = (some) => JSON.stringify({ log: { version: '1.2', entries: some } });
  const sources = workspace({ 'large.har': har(entries), 'small.har': har(entries.slice(0, 1)) }, { shared: true });
  const [traffic, large, small] = ['large.har', 'large.db', 'small.db'].map(sources.path);
  beforeAll(async () => {
    await importTraffic([traffic], { into: large });
    await importTraffic([sources.path('small.har')], { into: small });
  }, 60_000);
  afterAll(sources.remove);

  async function interruptAt(folder, file, args) {
    const running = folder.run(args);
    const watcher = watch(folder.dir, (_, name) => {
      if (!file.test(name)) return;
      watcher.close();
      running.child.kill('SIGINT');
    });
    expect(await running.finally(() => watcher.close())).toMatchObject({ code: 130, stdout: '' });
  }

  test.each([
    ['merge', large, '--into', 'new.db'],
    ['prune', large, '--into', 'new.db'],
    ['import', traffic, '--into', 'new.db'],
    ['export', large, '--output', 'old.jsonl'],
  ])('in %s leaves the folder as it was', async (...args) => {
    const folder = workspace({ 'old.jsonl': 'the previous export' });
    const before = contents(folder);
    await interruptAt(folder, /-draft-/, args);
    expect(contents(folder)).toEqual(before);
    expect(readdirSync(sources.dir).sort()).toEqual(['large.db', 'large.har', 'small.db', 'small.har']);
  });

  test.each([
    ['merge', large],
    ['import', traffic],
  ])('in %s leaves the recording that it was adding to intact, and alone', async (...args) => {
    const folder = workspace();
    copyFileSync(small, folder.path('old.db'));
    await interruptAt(folder, /-lock$/, [...args, '--into', 'old.db']);
    expect(readdirSync(folder.dir)).toEqual(['old.db']);
    expect(await verify(folder.path('old.db'))).toMatchObject({ ok: true });
  });
});
