import type { DateTime } from 'luxon';
import { luxon } from '../domain/luxon.ts';

export type DayOrder = 'day-first' | 'month-first';

const ISO = /^([1-9]\d{3}-\d\d-\d\d)(T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-](0\d|1[0-4]):[0-5]\d))?$/;
/** Luxon's formats, for a day and a time whose punctuation has been taken out. */
const DAYS = ['yyyy M d', 'yyyyMMdd', 'd MMMM yyyy', 'MMMM d yyyy', 'yyyy MMMM d'];
const ORDERED_DAYS = { 'day-first': 'd M yyyy', 'month-first': 'M d yyyy' };
const YEAR_LAST = /^[.,\s]*\d\d?([-‐-―/.]) ?\d\d?\1 ?\d+[,\s]*$/;
const TIMES = ['', 'Z', 'ZZZ'].flatMap((zone) => ['H:mm:ss', 'H:mm', 'h:mm:ssa', 'h:mma'].map((time) => time + zone));
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];
const FILLER = /^'?(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|^'|(?<=\d)(st|nd|rd|th|er)\b|\b(of|de|at)\b/g;
/** Luxon lets these through: hour 24, "13:00pm", and an offset with 60 minutes or more. */
const OUT_OF_RANGE = /^24|^(1[3-9]|2\d).*[ap]m|[+-]\d\d?:?[6-9]\d$/;
/** Spreadsheets count days from here. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

let monthNames: string[] | undefined;

function parse(text: string, formats: string[]): DateTime | undefined {
  for (const format of formats) {
    const date = luxon().DateTime.fromFormat(text, format, { locale: 'en-US', zone: 'utc', setZone: true });
    if (date.isValid) return date;
  }
  return undefined;
}

/** The English name of the one month whose name, in any of the languages, starts with this word. */
function inEnglish(word: string): string {
  monthNames ??= LANGUAGES.flatMap((locale) => luxon().Info.monthsFormat('long', { locale }));
  const names = monthNames;
  const months = new Set(names.flatMap((name, at) => (name.toLowerCase().startsWith(word) ? names[at % 12] : [])));
  return months.size === 1 ? [...months].join() : word;
}

/** A spreadsheet's day number, or Unix time in seconds or milliseconds. */
function fromNumber(text: string): Date | undefined {
  const number = Number(text.replace(',', '.'));
  if (/^[2-7]\d{4}([.,]\d+)?$/.test(text)) return new Date(SERIAL_EPOCH + Math.round(number * 86_400) * 1000);
  if (/^\d{10}(\.\d+)?$/.test(text)) return new Date(Math.round(number * 1000));
  return /^\d{13}$/.test(text) ? new Date(number) : undefined;
}

function readDay(text: string, order: DayOrder): string | undefined {
  const day = text
    .replace(/\p{L}{3,}/gu, (word) => ` ${inEnglish(word)} `)
    .replace(/[-‐-―/.,_'’\s年月日]+/g, ' ')
    .trim()
    .replace(/(?<!\d{4}.*)\b\d\d$/, (year) => (Number(year) < 70 ? '20' : '19') + year);
  const formats = YEAR_LAST.test(text) ? [ORDERED_DAYS[order]] : DAYS;
  return parse(day, formats)?.toISODate() ?? undefined;
}

/** The part of an ISO date from its "T". Spreadsheets add a bare midnight to a plain date, so that is dropped. */
function readTime(text: string): string | undefined {
  // Luxon keeps milliseconds only, and every digit that was written goes into the question's hash.
  const [fraction = ''] = /(?<=:\d\d:\d\d)[.,]\d+/.exec(text) ?? [];
  const bare = text.replace(fraction, '').replace(/\s|(?<=[apm])\.|(z|utc|gmt) ?(?=[+-])/g, '');
  const time = parse(bare.replace(/(z|utc|gmt)$/, '+0'), TIMES);
  if (!time || OUT_OF_RANGE.test(bare)) return undefined;
  const clock = time.toISOTime({ includeOffset: false })?.slice(0, 8) + fraction.replace(',', '.');
  if (/^[0:.]+$/.test(clock) && !/[z+-]|utc|gmt/.test(bare)) return '';
  return `T${clock}${time.offset === 0 ? 'Z' : time.toFormat('ZZ')}`;
}

/**
 * A date as ISO 8601, or undefined where it is none. Clean ISO text comes back unchanged.
 * A time with no zone is UTC, so that no result depends on the machine.
 */
export function parseDate(written: string, order: DayOrder): string | undefined {
  const isoDay = ISO.exec(written)?.[1];
  if (isoDay) return new Date(isoDay).toJSON()?.startsWith(isoDay) ? written : undefined;
  if (written.length > 80) return undefined;
  const text = written.normalize('NFKC').toLowerCase().replace(FILLER, '').replace(/\s+/g, ' ');
  const counted = fromNumber(text);
  if (counted) return counted.toISOString().replace(/T00:00:00\.000Z|\.000/, '');
  const [dayText = '', timeText] = text.split(/[t\s](\d\d?:\d\d.*)/s);
  const day = readDay(dayText, order);
  const time = timeText ? readTime(timeText) : '';
  return day && time !== undefined && ISO.test(day + time) ? day + time : undefined;
}
