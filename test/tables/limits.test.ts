import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/domain/limits.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { parseJson } from '../../src/tables/text/parse-json.ts';
import { parseYaml } from '../../src/tables/text/parse-yaml.ts';
import { readText } from '../../src/tables/text/read-text.ts';
import { workspace } from '../support/workspace.ts';

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test('a file that is missing, a folder, or too large is named', () => {
  const space = workspace({ 'big.csv': '' });
  truncateSync(space.path('big.csv'), LIMITS.fileBytes + 1);
  expect(() => readText(space.path('big.csv'))).toThrow('big.csv: it holds more than the limit of 256 MB');
  expect(() => readText(space.path('none.csv'))).toThrow('none.csv: there is no such file');
  expect(() => readText(space.dir)).toThrow('this is a folder');
});

test('gzip that unpacks past the limit, or is cut short, is refused', () => {
  const megabyte = gzipSync(Buffer.alloc(1024 * 1024, 'a'));
  const space = workspace({ 'big.gz': Buffer.concat(Array(2000).fill(megabyte)), 'cut.gz': megabyte.subarray(0, 99) });
  expect(() => readText(space.path('big.gz'))).toThrow('more than the limit of 256 MB');
  expect(() => readText(space.path('cut.gz'))).toThrow('cut short or damaged');
});

test('nesting is allowed up to the limit, and brackets in text do not count', async () => {
  expect(parseJson(nested(LIMITS.nesting), 'a')).toHaveLength(1);
  expect(await parseYaml(nested(LIMITS.nesting), 'a')).toHaveLength(1);
  expect(parseJson(JSON.stringify(`\\"${nested(999)}`), 'a')).toHaveLength(2000);
});

test.each([LIMITS.nesting + 1, 1_000_000])('nesting %i deep is refused', async (depth) => {
  expect(() => parseJson(nested(depth), 'a.json')).toThrow('limit of 200 levels');
  await expect(parseYaml(nested(depth), 'a.yaml')).rejects.toThrow('limit of 200 levels');
  await expect(parseYaml('- '.repeat(depth), 'a.yaml')).rejects.toThrow('limit of 200 levels');
});

test('YAML aliases work, but may not multiply without end', async () => {
  expect(await parseYaml('a: &a { x: 1 }\nb: { <<: *a, y: 2 }', 'a')).toEqual({ a: { x: 1 }, b: { x: 1, y: 2 } });
  const levels = Array.from({ length: 12 }, (_, at) => `l${at + 1}: &l${at + 1} [${Array(9).fill(`*l${at}`)}]`);
  await expect(parseYaml(['l0: &l0 [x]', ...levels].join('\n'), 'a.yaml')).rejects.toThrow(/a.yaml: its aliases/);
  await expect(parseYaml('&a [*a]', 'a.yaml')).rejects.toThrow('a.yaml: ');
});

test('too many rows or columns are refused', { tags: ['slow'] }, async () => {
  await expect(readQuestions(Array(LIMITS.rows + 1))).rejects.toThrow('limit of 2000000 rows');
  for (const rows of [`id\n${'a\n'.repeat(3e6)}`, `[${'{},'.repeat(3e6)}{}]`, '{}\n'.repeat(3e6)]) {
    await expect(readQuestions(workspace().write('long', rows))).rejects.toThrow('limit of 2000000 rows');
  }
  expect(() => readText(workspace().write('blank', '\r\n'.repeat(1e7 + 1)))).toThrow('limit of 10000000 lines');
  const wide = workspace().write('wide.csv', `id,text\na${','.repeat(20_000)}`);
  await expect(readQuestions(wide)).rejects.toThrow('line 2: more than the limit of 16384 columns');
});

test('a syntax fault is placed without quoting the text, which may be a secret', async () => {
  expect(() => parseJson('{\n  "key": hunter2\n}', 'a.json')).toThrow(/^(?!.*hunter2)a.json, line 2, column 10: /s);
  await expect(parseYaml('a: 1\nkey: hunter2: x', 'a.yaml')).rejects.toThrow(/^(?!.*hunter2)a.yaml, line 2, /s);
});

test('hand-written files: a fence is dropped, an id keeps its zeros, and a repeated key or an odd space is named', async () => {
  expect(parseJson('```json\n{ "a": { "a": 1 } }\n```\n', 'a')).toEqual({ a: { a: 1 } });
  expect(await parseYaml('```yaml\n- { id: 007, size: 007 }\n```', 'a')).toEqual([{ id: '007', size: 7 }]);
  expect(() => parseJson('{ "a": {},\n"a": {} }', 'a')).toThrow('line 2, column 1: "a" is given twice');
  await expect(parseYaml('a:\u00a0b\nc: d', 'a')).rejects.toThrow('no-break spaces');
  await expect(parseYaml('\n', 'a')).rejects.toThrow('a: it is empty');
});

// Not by resourceUsage, whose peak includes that of the process which forked it.
test.runIf(process.platform === 'linux').each([
  ['bytes', 'a', 'limit of 256 MB'],
  ['lines', 'a,b,c,d,e,f,g\n', 'limit of 10000000 lines'],
])('refusing a gzipped table of too many %s stays under 200 MB', async (_, fill, limit) => {
  const { run, path } = workspace({
    'big.csv.gz': Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(1024 * 1024, fill)))),
    'peak.cjs':
      "process.on('exit', () => console.log(require('fs').readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1]));",
  });
  const { code, stdout, stderr } = await run(['score', 'big.csv.gz'], { NODE_OPTIONS: `-r ${path('peak.cjs')}` });
  expect([code, stderr]).toEqual([2, expect.stringContaining(limit)]);
  expect(Number.parseInt(stdout, 10) / 1024).toBeLessThan(200);
});
