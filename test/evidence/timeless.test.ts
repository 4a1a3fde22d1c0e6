import { expect, test } from 'vitest';
import { timeless } from '../../src/evidence/timeless.ts';

const [ONE, OTHER] = [new Date('2025-12-31T09:05:07.123Z'), new Date('2026-05-01T23:45:00.000Z')];
const inZone = (date) => ({ timeZone: date === ONE ? 'UTC' : 'Asia/Tokyo' });

test.each([
  (date) => date.toISOString(),
  (date) => date.toISOString().slice(0, 10),
  (date) => date.toISOString().slice(0, 10).replaceAll('-', ''),
  (date) => date.toString(),
  (date) => date.toUTCString(),
  (date) => date.getTime(),
  (date) => date.getTime() / 1000,
  (date) => date.getFullYear(),
  (date) => date.toLocaleString('en-US', inZone(date)),
  (date) => date.toLocaleString('de-DE'),
  (date) => date.toLocaleDateString('en-US', { dateStyle: 'full' }),
  (date) => date.toLocaleDateString('en-GB', { dateStyle: 'full' }),
  (date) => date.toLocaleDateString('fr', { dateStyle: 'long' }),
  (date) => date.toLocaleDateString('ja', { dateStyle: 'long' }),
])('two times that are written as %s are alike', (write) => {
  expect(timeless(`It is ${write(ONE)}. Go.`)).toBe(timeless(`It is ${write(OTHER)}. Go.`));
});

test.each([
  ['the top 3', 'the top 5'],
  ['temperature 0.2', 'temperature 0.7'],
  ['Marcus', 'Maybe'],
])('"%s" and "%s" are not', (one, other) => {
  expect(timeless(one)).not.toBe(timeless(other));
});
