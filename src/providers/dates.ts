import { ExactNumber } from '../domain/exact-json.ts';
import { monthNamed, readAge } from './date-words.ts';

const CLOCK =
  /(?:T|\b)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)(?:\s?([AP]M)\b)?,?\s*(?:Z|GMT|UTC?)?([+-]\d\d(?::?\d\d)?|[ECMP][DS]T)?/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)Z?)?$/;

type Day = [year: number, month: number, day: number];

/** Milliseconds from midnight UTC. "14:30 PM" is on the 24-hour clock already. */
function readClock([, time = '', half = '', zone = '']: RegExpExecArray): number {
  if (/:[6-9]/.test(time)) return Number.NaN;
  return Date.parse(`1 Jan 1970 ${time} ${Number.parseInt(time, 10) > 12 ? '' : half} UTC ${zone}`);
}

function readNumericDay(text: string, hasClock: boolean): Day | undefined {
  const yearFirst = /^(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?))?(?!\d)/.exec(text);
  if (yearFirst) return [Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3] ?? 1)];
  const [, a, mark, b, year] = /^(\d\d?)([/.])(\d\d?)\2(\d{4})(?!\d)/.exec(text) ?? [];
  if (!year) return undefined;
  const [first, second] = [Number(a), Number(b)];
  if (mark === '.' || first > 12) return [Number(year), second, first];
  // 03/04/2024 is either month. With a clock it is Google News's spelling, which puts the month first.
  return second > 12 || first === second || hasClock ? [Number(year), first, second] : undefined;
}

function readWordedDay(text: string, now: Date): Day | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const words = text.match(/[\p{L}\p{M}]{3,}/gu) ?? [];
  const month = numbers.length > 0 && numbers.length <= 2 && words.length <= 3 ? monthNamed(words) : undefined;
  if (month === undefined) return undefined;
  const year = numbers.find((digits) => digits.length === 4);
  const day = numbers.find((digits) => digits.length <= 2);
  if (year) return [Number(year), month, Number(day ?? 1)];
  if (!day || numbers.length > 1) return undefined;
  const stillToCome = Date.UTC(now.getUTCFullYear(), month - 1, Number(day) - 1) > now.getTime();
  return [now.getUTCFullYear() - (stillToCome ? 1 : 0), month, Number(day)];
}

function readMoment(text: string, now: Date): number | undefined {
  if (/^(\d{9,10}(\.\d+)?|\d{12,13})$/.test(text)) return Number(text) * (Number(text) < 1e11 ? 1000 : 1);
  const spelled = text.replace(
    COMPACT,
    (_, y, m, d, h = '0', min = '00', s = '00') => `${y}-${m}-${d} ${h}:${min}:${s}`,
  );
  const clock = CLOCK.exec(spelled);
  const rest = clock ? spelled.replace(clock[0], ' ').replace(/\(.*\)|\bUTC\b/g, '') : spelled;
  const date = readNumericDay(rest, clock !== null);
  const age = date ? undefined : readAge(text, now);
  if (age !== undefined) return age;
  const [year, month, day] = date ?? readWordedDay(rest, now) ?? [];
  if (year === undefined || month === undefined || year < 1000) return undefined;
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCDate() !== day) return undefined;
  return midnight.getTime() + (clock ? readClock(clock) : 0);
}

/**
 * A date as a provider spells it, as ISO 8601 in UTC; null when it is missing, impossible or ambiguous. "4 days ago"
 * counts back from `now`. A time with no zone is UTC, where `Date.parse` would use the machine's own zone.
 */
export function readPublished(spelled: unknown, now: Date): string | null {
  const text = typeof spelled === 'number' || spelled instanceof ExactNumber ? String(Number(spelled)) : spelled;
  if (typeof text !== 'string' || text.length > 80 || text.trim() === '') return null;
  const moment = new Date(readMoment(text.trim().replace(/\s+/g, ' '), now) ?? Number.NaN);
  const year = moment.getUTCFullYear();
  return year >= 1000 && year <= 9999 ? moment.toISOString() : null;
}

/** The date that search engines put before a snippet, as in "30 Jan 2025 ... The bank said". */
export function readLeadingDate(snippet: string, now: Date): string | null {
  const lead = /^(.{5,30}?) ?(?:\.\.\.|…|—|·| - )/.exec(snippet)?.[1];
  const isDate = lead && /^(\S+ \d\d?, \d{4}|\d\d?\.? \S+ \d{4}|\d{4}-\d\d-\d\d|\d+ \w+ ago)$/.test(lead);
  return isDate ? readPublished(lead, now) : null;
}

/** As Google and Brave show a date: "May 23, 2024". */
export function spellDay(iso: string): string {
  const [, day, month, year] = new Date(iso).toUTCString().split(' ');
  return `${month} ${Number(day)}, ${year}`;
}
