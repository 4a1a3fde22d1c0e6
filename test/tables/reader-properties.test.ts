import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDate } from '../../src/tables/dates.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { parseJson } from '../../src/tables/text/parse-json.ts';
import { parseNumber } from '../../src/tables/values.ts';
import { workspace } from '../support/workspace.ts';

const SEEDED = { seed: 6, numRuns: 200 };

const awkwardText = fc.string({ unit: fc.constantFrom(...'ab7 ,;|\t"\'\n#=\\é€😀{[') }).map((text) => `Q${text}?`);
const questionList = fc.uniqueArray(
  fc.record(
    { id: fc.stringMatching(/^[0-9a-d]{1,6}$/), text: awkwardText, outcome: fc.constantFrom(0, 1), note: awkwardText },
    { requiredKeys: ['id', 'text', 'note'], noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 6, selector: ({ id }) => id },
);
const columnOrder = fc.shuffledSubarray(['id', 'text', 'outcome', 'note'], { minLength: 4 });
const encoded = fc.constantFrom(
  (text) => text,
  (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
);

test('questions survive any separator, column order and encoding, and JSON Lines', async () => {
  const space = workspace();
  const separators = fc.constantFrom(',', ';', '\t', '|');
  const property = fc.asyncProperty(
    questionList,
    columnOrder,
    separators,
    encoded,
    async (list, order, separator, encode) => {
      const cell = (value = '') =>
        /["\n]/.test(value) || `${value}`.includes(separator) ? `"${value.replaceAll('"', '""')}"` : value;
      const rows = [order, ...list.map((question) => order.map((name) => question[name]))];
      const csv = rows.map((row) => row.map(cell).join(separator)).join('\n');
      const jsonLines = list.map((question) => JSON.stringify(question)).join('\n');
      for (const text of [csv, jsonLines]) {
        expect((await readQuestions(space.write('questions', encode(text)))).questions).toEqual(list);
      }
    },
  );
  await fc.assert(property, SEEDED);
});

test('a percentage is the very number that its decimal is', () => {
  const property = fc.property(fc.integer({ min: 0, max: 9999 }), (basisPoints) => {
    const digits = String(basisPoints).padStart(4, '0');
    expect(parseNumber(`${digits.slice(0, 2)},${digits.slice(2)} %`)).toBe(Number(`0.${digits}`));
  });
  fc.assert(property, SEEDED);
});

test('a date reads back from the spellings that Intl gives it', () => {
  const dates = fc.date({ min: new Date('1980-01-01'), max: new Date('2060-01-01'), noInvalidDate: true });
  const locales = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'nl', 'ja');
  const property = fc.property(dates, locales, fc.constantFrom('short', 'long'), (date, locale, dateStyle) => {
    const written = date.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
    expect(parseDate(written, locale === 'en-US' ? 'month-first' : 'day-first')).toBe(date.toISOString().slice(0, 10));
  });
  fc.assert(property, SEEDED);
});

test('comments and trailing commas change no JSON value', () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    const text = JSON.stringify([value], null, 1);
    expect(parseJson(text.replace(/([^[{,])\n/g, '$1, // note\n'), 'a')).toEqual(JSON.parse(text));
  });
  fc.assert(property, SEEDED);
});
