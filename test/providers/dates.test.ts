import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLeadingDate, readPublished } from '../../src/providers/dates.ts';
import { NOW } from './wire.ts';

test.each([
  ['2025-12-29T00:00:00.000Z', '2025-12-29T00:00:00.000Z'],
  ['2024-12-27T15:49:55', '2024-12-27T15:49:55.000Z'],
  ['2024-12-27T15:49:55.123456+05:30', '2024-12-27T10:19:55.123Z'],
  ['2024-06-10', '2024-06-10T00:00:00.000Z'],
  ['2023-04-13 22:13:40 UTC', '2023-04-13T22:13:40.000Z'],
  ['Mon, 09 Sep 2024 09:05:03 GMT', '2024-09-09T09:05:03.000Z'],
  ['Mon, 09 Sep 2024 21:05:03 -0400', '2024-09-10T01:05:03.000Z'],
  ['Sept. 9, 2024 12:05 AM EDT', '2024-09-09T04:05:00.000Z'],
  ['Sept. 9, 2024 14:30 PM +02', '2024-09-09T12:30:00.000Z'],
  ['23 października 2024', '2024-10-23T00:00:00.000Z'],
  ['September 6, 2019', '2019-09-06T00:00:00.000Z'],
  ['24 Feb 2017', '2017-02-24T00:00:00.000Z'],
  ['March 18 2026, 07:25', '2026-03-18T07:25:00.000Z'],
  ['March 3rd, 2026', '2026-03-03T00:00:00.000Z'],
  ['20260418T043000Z', '2026-04-18T04:30:00.000Z'],
  ['Dec 30', '2025-12-30T00:00:00.000Z'],
  ['25/12/2025', '2025-12-25T00:00:00.000Z'],
  ['03.04.2025', '2025-04-03T00:00:00.000Z'],
  ['23 de mayo de 2024', '2024-05-23T00:00:00.000Z'],
  ['2024年5月23日', '2024-05-23T00:00:00.000Z'],
  [1767225600, '2026-01-01T00:00:00.000Z'],
  ['1767225600000', '2026-01-01T00:00:00.000Z'],
  ['48 minutes ago', '2026-03-31T11:12:00.000Z'],
  ['an hour ago', '2026-03-31T11:00:00.000Z'],
  ['3h ago', '2026-03-31T09:00:00.000Z'],
  ['4 days ago', '2026-03-27T12:00:00.000Z'],
  ['3 weeks ago', '2026-03-10T12:00:00.000Z'],
  ['1 month ago', '2026-02-28T12:00:00.000Z'],
  ['2 years ago', '2024-03-31T12:00:00.000Z'],
  ['Yesterday', '2026-03-30T12:00:00.000Z'],
  ['vor 4 Tagen', '2026-03-27T12:00:00.000Z'],
  ['il y a 2 heures', '2026-03-31T10:00:00.000Z'],
  ['4 日前', '2026-03-27T12:00:00.000Z'],
])('%s is %s', (spelled, iso) => expect(readPublished(spelled, NOW)).toBe(iso));

test.each([
  null,
  '',
  'unknown',
  'Thursday 5:00 PM',
  '03/04/2024',
  '2026-02-30',
  '2026-13-01',
  '0001-01-01T00:00:00Z',
  '2026-01-01T25:61',
  '2026-01-01T10:00:75',
  'Top 10',
  '5 min read',
  '99999999 years ago',
])('%s is undated', (spelled) => expect(readPublished(spelled, NOW)).toBeNull());

test('any moment survives the spellings of JavaScript', () => {
  const moments = fc.date({ min: new Date('1971-01-01'), max: new Date('2100-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(moments, (moment) => {
      expect(readPublished(moment.toISOString(), NOW)).toBe(moment.toISOString());
      expect(readPublished(moment.toUTCString(), NOW)).toBe(new Date(moment.toUTCString()).toISOString());
    }),
  );
});

test('only a date by itself before a snippet dates it', () => {
  expect(readLeadingDate('30 Jan 2025 ... The bank said', NOW)).toBe('2025-01-30T00:00:00.000Z');
  expect(readLeadingDate('2 days ago — The bank said', NOW)).toBe('2026-03-29T12:00:00.000Z');
  expect(readLeadingDate('On 30 Jan 2025 the bank ... said', NOW)).toBeNull();
});
