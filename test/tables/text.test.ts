import { expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { parseDate } from '../../src/tables/dates.ts';
import { readForecasts } from '../../src/tables/read-forecasts.ts';
import { parseJson, parseJsonValues } from '../../src/tables/text/parse-json.ts';
import { readText } from '../../src/tables/text/read-text.ts';
import { peek, streamLines } from '../../src/transfer/formats/stream-lines.ts';
import { workspace } from '../support/workspace.ts';

const file = (content) => workspace().write('table', content);

test('a file joined from UTF-8 and Windows-1252 keeps the accents of both', () => {
  const joined = Buffer.concat([Buffer.from('café €\n'), Buffer.from('caf\xe9 \x80\n', 'latin1')]);
  expect(readText(file(joined))).toBe('café €\ncafé €\n');
});

test('UTF-16 that is cut short or damaged is refused', () => {
  for (const bytes of [
    Buffer.from('id,p\na,0.62', 'utf16le').subarray(0, -1),
    Buffer.from('id,p\n\ud83d,1', 'utf16le'),
  ]) {
    expect(() => readText(file(bytes))).toThrow('cut short or damaged');
  }
});

test('UTF-32 is refused', () => {
  expect(() => readText(file(Buffer.from('i\0d\0,\0t\0', 'utf16le')))).toThrow('this is not plain text');
});

test('JSON values that follow one another keep their lines, and only they may go without commas', () => {
  expect(parseJsonValues('{"a":\n1}\n\n// note\n{"a":2},{"a":3}', 'f')).toEqual({
    values: [{ a: 1 }, { a: 2 }, { a: 3 }],
    lines: [1, 5, 5],
  });
  expect(() => parseJson('{}\n{}', 'f')).toThrow('f, line 2: a second JSON value starts');
  for (const broken of ['[1 2]', '[1', '1]', '1],[2', '{"a":1]', '[1] /*']) {
    expect(() => parseJson(broken, 'f')).toThrow('not valid JSON');
  }
});

test('"__proto__" is a key like any other', () => {
  expect(Object.keys(parseJson('{"__proto__": {"a": 1}}', 'f'))).toEqual(['__proto__']);
});

test.each([
  ['2026-02-07 11:46:13.183196', '2026-02-07T11:46:13.183196Z'],
  ['7 fév 2026 at 3:04 p.m. GMT+1', '2026-02-07T15:04:00+01:00'],
  ["7 Feb '69", '2069-02-07'],
  ['2026-02-07 24:00', undefined],
  ['2026-02-07 13:00 AM', undefined],
  ['2026-02-07 11:46+05:99', undefined],
  ['7 jui 2026', undefined],
  ['26. 6. 11.', undefined],
])('the date %j is %s', (written, iso) => expect(parseDate(written, 'day-first')).toBe(iso));

test('a name is one configuration whether or not its accent is composed', async () => {
  const { forecasts, warnings } = await readForecasts(file('id,config,p,outcome\na,\u00e9,0.2,1\nb,e\u0301,0.3,0'));
  expect([forecasts.map(({ config }) => config), warnings]).toEqual([['\u00e9', '\u00e9'], []]);
});

test('a streamed line does not end at U+2028, and a damaged one is named', async () => {
  const path = file(Buffer.concat([Buffer.from('é\u2028a\r\n'), Buffer.from([0xff, 0x0a])]));
  const lines = streamLines(path, peek(path));
  expect((await lines.next()).value).toBe('é\u2028a');
  await expect(lines.next()).rejects.toThrow('table, line 2: ');
});

test('a baseline is found under the spelling that the table gives it', async () => {
  const table = file('id,config,p,outcome\na,x,0.2,1\nb,x,0.3,0\na,e\u0301,0.4,1\nb,e\u0301,0.5,0');
  const { comparisons } = await score(table, { baseline: 'e\u0301' });
  expect(comparisons).toMatchObject([{ baseline: '\u00e9' }]);
});
