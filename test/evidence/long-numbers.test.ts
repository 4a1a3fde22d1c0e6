import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportTraffic, importTraffic } from '../../src/index.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { loopback } from '../support/loopback.ts';
import { reasons, study } from '../support/study.ts';

const KEY = 'Zq81planted4471x';
const NUMBERS = '"id":9007199254740993,"ratio":0.12345678901234567890123,"huge":1e400,"price":1.10,"zero":-0';

test.each(['jsonl', 'har'])(
  'every digit survives redaction, widening, and an export as %s and its import',
  async (format) => {
    const server = await loopback(({ url }, response) => {
      const secret = url.pathname === '/login' ? 'access_token' : 'echo';
      response.end(`{"${secret}":"${KEY}","results":[{"url":"https://news.invalid/",${NUMBERS}}]}`);
    });
    const read = [];
    const pipeline = async () => {
      for (const path of ['/login', '/search']) {
        const body = `{"query":"rates","api_key":"${KEY}",${NUMBERS}}`;
        read.push(await (await fetch(server.origin + path, { method: 'POST', body })).text());
      }
      return 0.5;
    };
    const evidence = { sources: [{ provider: 'tavily', origin: server.origin }], widen: { results: 20 } };
    const [first, second] = [study({ pipeline, evidence }), study({ pipeline, evidence })];
    await first.record();
    await server.stop();
    await exportTraffic(first.recording, { output: first.path('out'), format });
    await importTraffic([first.path('out')], { into: second.recording });
    read.length = 0;

    expect(reasons(await second.replay())).toBe('');
    expect(read).toEqual([expect.stringContaining(NUMBERS), expect.stringContaining(NUMBERS)]);
    const long = NUMBERS.replace(/,"price.*/, '');
    expect(server.requests.map(({ body }) => String(body).includes(long))).toEqual([true, true, true]);
    expect(readFileSync(first.path('out'), 'utf8')).not.toContain(KEY);
  },
);

test('a body that was written into an export as JSON keeps its digits too', async () => {
  const { write, recording, path } = study({});
  const exchange = `{"question":"q1","capturedAt":"2026-01-01","request":{"method":"GET","url":"https://api.invalid/"},"response":{"status":200,"json":{"id":9007199254740993}}}`;
  const lines = [
    '{"samefacts":"evidence","version":1}',
    '{"question":{"id":"q1","text":"Will it?"}}',
    exchange,
    '{"end":true}',
  ];
  await importTraffic([write('in.jsonl', lines.join('\n'))], { into: recording });
  await exportTraffic(recording, { output: path('out'), format: 'jsonl' });
  expect(readFileSync(path('out'), 'utf8')).toContain('9007199254740993');
});

test("a question's own field that no number can hold is named", async () => {
  const file = study({}).write('questions.json', '[{"id":"a","text":"Will it?","post":9007199254740993,"views":12}]');
  expect((await readQuestions(file)).warnings).toEqual([expect.stringMatching(/rounded.*: "post"\. Put/)]);
});
