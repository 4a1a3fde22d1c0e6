export type DayOrder = 'day-first' | 'month-first';

const ISO =
  /^(\d{4})-(\d\d)-(\d\d)(?:T(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d))?$/;
const TIME =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const DAY_MS = 86_400_000;
/** Spreadsheets count days from here. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

type Day = [year: number, month: number, day: number];

let monthNames: [name: string, month: number][] | undefined;

function monthOf(word: string): number | undefined {
  monthNames ??= ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'].flatMap((language) => {
    const { format } = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, at): [string, number] => [format(Date.UTC(2000, at)).toLowerCase(), at + 1]);
  });
  const [month, other] = new Set(monthNames.filter(([name]) => name.startsWith(word)).map(([, number]) => number));
  return other === undefined ? month : undefined;
}

const fullYear = (year: string): number => Number(year) + (year.length > 2 ? 0 : Number(year) < 70 ? 2000 : 1900);
const two = (part: number | string): string => String(part).padStart(2, '0');

function isReal([year, month, day]: Day): boolean {
  return (
    year >= 1000 && month >= 1 && month <= 12 && day >= 1 && Date.UTC(year, month - 1, day) < Date.UTC(year, month)
  );
}

/** "7 Feb 2026", "February 7th, 2026", "07-Feb-26", "2026 Feb 7". */
function namedDay(text: string): Day | undefined {
  const parts = text.replace(/(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b/g, '').match(/\p{L}+|\d+/gu) ?? [];
  const [word = ''] = parts.filter((part) => /^\p{L}{3}/u.test(part));
  const [first, second] = parts.filter((part) => /^\d/.test(part));
  const month = parts.length === 3 && word ? monthOf(word) : undefined;
  if (!month || !first || !second) return undefined;
  if (first.length === 4) return [Number(first), month, Number(second)];
  return second.length % 2 === 0 && second.length <= 4 ? [fullYear(second), month, Number(first)] : undefined;
}

function dayOf(text: string, order: DayOrder): Day | undefined {
  const [, year, ...rest] = YEAR_FIRST.exec(text) ?? [];
  if (year) return [Number(year), Number(rest[0] ?? rest[2]), Number(rest[1] ?? rest[3])];
  const [, first, , second, last] = YEAR_LAST.exec(text) ?? [];
  if (!last) return namedDay(text);
  const [day, month] = order === 'day-first' ? [first, second] : [second, first];
  return [fullYear(last), Number(month), Number(day)];
}

/** A spreadsheet's day number, or Unix time in seconds or milliseconds. */
function fromNumber(text: string): string | undefined {
  const number = Number(text.replace(',', '.'));
  let time: number;
  if (/^[2-7]\d{4}([.,]\d+)?$/.test(text)) time = SERIAL_EPOCH + Math.round(number * 86_400) * 1000;
  else if (/^\d{10}(\.\d+)?$/.test(text)) time = Math.round(number * 1000);
  else if (/^\d{13}$/.test(text)) time = number;
  else return undefined;
  const iso = new Date(time).toISOString();
  return time % DAY_MS === 0 ? iso.slice(0, 10) : iso.replace('.000', '');
}

/** The part of an ISO date from its "T". A bare midnight is what spreadsheets add to a plain date, so it is dropped. */
function clockOf(match: RegExpExecArray): string | undefined {
  const [, hours, minutes = '', seconds = '00', fraction = '', half, utc, sign, zoneHours = '', zoneMinutes = '00'] =
    match;
  if (half && Number(hours) > 12) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const clock = `${two(hour)}:${minutes}:${seconds}${fraction.replace(',', '.')}`;
  if (sign && Number(zoneHours + zoneMinutes) > 0) return `T${clock}${sign}${two(zoneHours)}:${zoneMinutes}`;
  return !utc && !sign && /^[0:.]+$/.test(clock) ? '' : `T${clock}Z`;
}

/**
 * A date as ISO 8601, or undefined where it is none. Clean ISO text comes back unchanged.
 * A time with no zone is UTC, so that no result depends on the machine.
 */
export function parseDate(written: string, order: DayOrder): string | undefined {
  const iso = ISO.exec(written);
  if (iso) return isReal([Number(iso[1]), Number(iso[2]), Number(iso[3])]) ? written : undefined;
  if (written.length > 80) return undefined;
  const text = written
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[‐-―]/g, '-')
    .replace(/^'/, '')
    .replace(WEEKDAY, '');
  const counted = fromNumber(text);
  if (counted) return counted;
  const time = TIME.exec(text);
  const day = dayOf(text.slice(0, time?.index), order);
  const clock = time ? clockOf(time) : '';
  if (!day || clock === undefined || !isReal(day)) return undefined;
  const date = `${day.map(two).join('-')}${clock}`;
  return ISO.test(date) ? date : undefined;
}
