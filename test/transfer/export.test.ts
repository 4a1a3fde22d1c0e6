import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { exportTraffic } from '../../src/commands/export.ts';
import { importTraffic } from '../../src/commands/import.ts';
import { sampleOf } from '../../src/domain/exchange.ts';
import { defineProvider } from '../../src/providers/define-provider.ts';
import { withRecording } from '../../src/store/recording.ts';
import { chatReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { contentsOf, entry, har, searchEntry } from './traffic-files.ts';

afterEach(() => vi.unstubAllEnvs());

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const ENTRIES = [
  searchEntry('rates'),
  searchEntry('inflation', []),
  entry({ url: 'https://pages.example/a.bin', content: { text: EVERY_BYTE.toString('base64'), encoding: 'base64' } }),
  entry({ url: 'https://pages.example/a.json', content: { text: '{ "b": 1.0,\n"2": 12345678901234567890 }' } }),
  entry({ url: 'https://pages.example/gone', status: 404, headers: { 'set-cookie': 'a=1\nb=2' } }),
  entry({ url: 'https://pages.example/busy', status: 503 }),
  entry({
    url: 'https://llm.example/v1/chat/completions',
    json: { model: 'm', messages: [] },
    content: { text: JSON.stringify(chatReply(0.6)) },
  }),
];

async function recorded(entries = ENTRIES, options = {}) {
  const space = workspace({ 'q1.har': har(...entries), 'q2.har': har(searchEntry('rates')) });
  const { digest } = await importTraffic([space.path('q1.har'), space.path('q2.har')], {
    into: space.path('r.db'),
    ...options,
  });
  const exported = async (name, more = {}, from = 'r.db') => {
    await exportTraffic(space.path(from), {
      output: space.path(name),
      format: name.includes('.har') ? 'har' : 'jsonl',
      ...more,
    });
    return readFileSync(space.path(name));
  };
  const back = (name, more = {}) => importTraffic([space.path(name)], { into: space.path('back.db'), ...more });
  return { ...space, digest, exported, back };
}

test.each(['e.jsonl', 'e.jsonl.gz', 'e.har'])(
  '%s imports back with the same digest, and exports the same again',
  async (name) => {
    const { digest, exported, back } = await recorded();
    const first = await exported(name, { modelCalls: true });
    expect(await back(name)).toMatchObject({
      digest,
      files: [{ questions: ['q1', 'q2'], exchanges: 8, modelCalls: 1, failures: 1 }],
    });
    expect((await exported(`again-${name}`, { modelCalls: true }, 'back.db')).equals(first)).toBe(true);
  },
);

test("a HAR keeps each model call's repeat and member", async () => {
  const { exported, path, write } = await recorded();
  const lines = `${await exported('e.jsonl', { modelCalls: true })}`;
  const sample = sampleOf(0, 1, 2);
  write('member.jsonl', lines.replace(JSON.stringify(sampleOf(0, 0, 0)), JSON.stringify(sample)));
  await importTraffic([path('member.jsonl')], { into: path('member.db') });
  await exported('e.har', { modelCalls: true }, 'member.db');
  await importTraffic([path('e.har')], { into: path('back.db') });
  expect((await contentsOf(path('back.db'))).filter(({ kind }) => kind === 'model')).toMatchObject([{ sample }]);
});

test('an export of some questions does not claim the digest of all', async () => {
  const { path } = await recorded();
  const options = { output: path('e.jsonl'), format: 'jsonl', questions: ['q2'] };
  expect(await exportTraffic(path('r.db'), options)).toMatchObject({ digest: null, modelCallsLeftOut: 0 });
});

test('the lines do not depend on the recorded order, and a new search adds one line', async () => {
  const lines = async (entries) => `${await (await recorded(entries)).exported('e.jsonl')}`.split('\n');
  const before = await lines(ENTRIES);
  expect(await lines(ENTRIES.toReversed())).toEqual(before);
  const added = (await lines([searchEntry('jobs'), ...ENTRIES])).filter((line) => !before.includes(line));
  expect(added.map((line) => JSON.parse(line))).toMatchObject([
    { question: { id: 'q1' } },
    { query: 'jobs', response: { json: { query: 'jobs' } } },
  ]);
  expect(before.join()).not.toContain('chat/completions');
});

test("a user's own provider, its noise and a later outcome come back without the scenario", async () => {
  const wiki = defineProvider({
    name: 'wiki',
    hosts: ['wiki.example'],
    path: '/find',
    noise: ['trace'],
    search: ({ q }) => ({ query: q }),
    documents: ({ hits }) => hits.map(([url, text]) => ({ url, text })),
    reply: () => ({}),
  });
  const found = entry({
    url: 'https://wiki.example/find?q=rates&trace=7',
    content: { text: '{"hits":[["doc-1","Held."]]}' },
  });
  const { digest, exported, back, path } = await recorded([found], {
    scenario: { recording: 'unused.db', configs: { only: {} }, evidence: { providers: [wiki] } },
  });
  await withRecording(path('r.db'), 'write', ({ questions }) =>
    questions.addOutcome({ question: 'q1', outcome: 1, source: 'resolve', note: null, at: '2026-03-01T00:00:00.000Z' }),
  );
  await exported('e.har');
  expect((await importTraffic([path('e.har')], { into: path('har.db') })).digest).toBe(digest);
  expect((await contentsOf(path('har.db')))[0]).toMatchObject({ provider: 'wiki', documents: [{ url: 'doc-1' }] });

  await exported('e.jsonl');
  expect(await back('e.jsonl')).toMatchObject({ digest, warnings: [] });
  expect((await contentsOf(path('back.db')))[0]).toMatchObject({
    provider: 'wiki',
    query: 'rates',
    documents: [{ url: 'doc-1', text: 'Held.' }],
  });
  const history = await withRecording(path('back.db'), 'read', ({ questions }) => questions.outcomeHistory());
  expect(history).toMatchObject([{ question: 'q1', outcome: 1, source: 'resolve' }]);
});

test('an export that Windows saved again imports; an edited one is flagged; a cut one is refused', async () => {
  const { digest, exported, back, write, path } = await recorded();
  const text = `${await exported('e.jsonl')}`;
  write('cut.jsonl', text.split('\n').slice(0, -3).join('\n'));
  await expect(back('cut.jsonl')).rejects.toThrow('without {"end":true}');
  write('cut.jsonl.gz', (await exported('e.jsonl.gz')).subarray(0, -200));
  await expect(back('cut.jsonl.gz')).rejects.toThrow(/cut.jsonl.gz, line \d+: unexpected end of file/);
  write('wrong.jsonl', text.replace('"response"', '"reponse"'));
  await expect(back('wrong.jsonl')).rejects.toThrow(/line 4.*Did you mean "response"/s);
  write('newer.jsonl', text.replace('"version":1', '"version":2'));
  await expect(back('newer.jsonl')).rejects.toThrow('Upgrade samefacts');
  await expect(back('e.jsonl', { question: 'all' })).rejects.toThrow('2 questions, whose evidence must stay apart');
  expect(existsSync(path('back.db'))).toBe(false);

  for (const encoding of ['utf8', 'utf16le']) {
    write('windows.jsonl', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, encoding));
    expect((await back('windows.jsonl')).digest).toBe(digest);
  }
  write('edited.jsonl', text.replace('The bank held.', 'The bank cut.'));
  const { warnings } = await importTraffic([path('edited.jsonl')], { into: path('edited.db') });
  expect(warnings.at(-1)).toContain('the evidence for "q1" does not have the digest');
});

test('an export never replaces a recording or a link, under whatever name', async () => {
  const { exported, path, write } = await recorded();
  const before = readFileSync(path('r.db'));
  symlinkSync(path('r.db'), path('alias.jsonl'));
  await expect(exported('alias.jsonl')).rejects.toThrow('is a database, and was left as it is');
  expect(readFileSync(path('r.db')).equals(before)).toBe(true);
  symlinkSync(write('real.jsonl', 'old'), path('link.jsonl'));
  await exported('link.jsonl');
  expect(readFileSync(path('real.jsonl'), 'utf8')).toContain('"query":"rates"');
});

test('a key that the environment holds now is not exported', async () => {
  const secret = 'Zq8vB2nM5kL9pX4wR7tY1cD6';
  const { exported } = await recorded([entry({ content: { text: `Hello ${secret}` } })]);
  vi.stubEnv('PAGES_API_KEY', secret);
  for (const name of ['e.jsonl', 'e.har']) expect(`${await exported(name)}`).toContain('Hello REDACTED');
});

test('the commands: import, export to a file and to standard output, and their refusals', async () => {
  const { run, path } = workspace({ 'q1.har': har(...ENTRIES) });
  const imported = await run(['import', 'q1.har', '--into', 'r.db', '--json']);
  expect(imported.json().files).toMatchObject([{ format: 'HAR', exchanges: 7, searches: 2, documents: 1 }]);
  const [piped, saved, odd, unknown] = await Promise.all([
    run(['export', 'r.db']),
    run(['export', 'r.db', '--output', 'out/e.jsonl.gz', '--json']),
    run(['export', 'r.db', '--output', 'e.txt']),
    run(['export', 'r.db', '--question', 'q11']),
  ]);
  expect(saved.json()).toMatchObject({ exchanges: 6, modelCallsLeftOut: 1, digest: imported.json().digest });
  expect(piped.stderr).toContain('Left out 1 model call; --model-calls');
  expect(`${gunzipSync(readFileSync(path('out/e.jsonl.gz')))}`).toBe(piped.stdout);
  expect(odd).toMatchObject({ code: 2, stderr: expect.stringContaining('.jsonl, .har or .csv') });
  expect(unknown).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('Did you mean "q1"?') });
});
