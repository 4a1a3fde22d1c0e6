import { luxon } from '../domain/luxon.ts';

const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
export type Unit = (typeof UNITS)[number];

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const ENGLISH_UNITS: Record<Unit, RegExp> = {
  second: /^(s|secs?|seconds?)$/,
  minute: /^(m|mins?|minutes?)$/,
  hour: /^(h|hrs?|hours?)$/,
  day: /^(d|days?)$/,
  week: /^(w|wks?|weeks?)$/,
  month: /^(mos?|months?)$/,
  year: /^(y|yrs?|years?)$/,
};

/** Google's engines spell dates in the language of the search. Their words come from Intl, when first needed. */
const LANGUAGES = ['de', 'es', 'fr', 'it', 'ja', 'ko', 'nl', 'pl', 'pt', 'ru', 'sv', 'tr', 'uk', 'zh', 'zh-TW'];
let foreignAges: Map<string, Unit> | undefined;
let foreignMonths: Map<string, number> | undefined;

const shapeOf = (age: string): string => age.toLowerCase().replace(/\d+/, '#').replace(/\s/g, '');

function learnAges(): Map<string, Unit> {
  const formats = LANGUAGES.map((language) => new Intl.RelativeTimeFormat(language));
  return new Map(
    formats.flatMap((format) =>
      UNITS.flatMap((unit) => [1, 2, 5].map((amount) => [shapeOf(format.format(-amount, unit)), unit] as const)),
    ),
  );
}

function learnMonths(): Map<string, number> {
  const { Info } = luxon();
  const years = LANGUAGES.flatMap((locale) => [
    Info.monthsFormat('long', { locale }),
    Info.monthsFormat('short', { locale }),
  ]);
  return new Map(years.flatMap((names) => names.map((name, at) => [name.toLowerCase().replace('.', ''), at + 1])));
}

/** The month, from 1, that one of `words` names. */
export function monthNamed(words: string[]): number | undefined {
  // From the end: a weekday comes first, and Spanish "mar" is Tuesday.
  for (const word of words.map((each) => each.toLowerCase()).reverse()) {
    const english = MONTHS.findIndex((name) => name.startsWith(word));
    if (english >= 0) return english + 1;
    foreignMonths ??= learnMonths();
    if (foreignMonths.has(word)) return foreignMonths.get(word);
  }
  return undefined;
}

/** Milliseconds since 1970. A month before 31 March is the last day of February. */
export function countBack(now: Date, amount: number, unit: Unit): number {
  const start = luxon().DateTime.fromJSDate(now, { zone: 'utc' });
  return start.minus({ [unit]: amount }).toMillis();
}

/** The moment that an age such as "4 days ago" or "vor 4 Tagen" stands for. */
export function readAge(text: string, now: Date): number | undefined {
  const lower = text.toLowerCase();
  if (lower === 'today' || lower === 'just now') return now.getTime();
  if (lower === 'yesterday') return countBack(now, 1, 'day');
  const [, amount = '', name] = /^(?:about )?(\d+|an? |one ) ?([a-z]+)\.? ago$/.exec(lower) ?? [];
  if (name) {
    const unit = UNITS.find((each) => ENGLISH_UNITS[each].test(name));
    return unit && countBack(now, /\d/.test(amount) ? Number(amount) : 1, unit);
  }
  const digits = /^\D*(\d{1,3})\D+$/.exec(text)?.[1];
  if (!digits) return undefined;
  foreignAges ??= learnAges();
  const unit = foreignAges.get(shapeOf(text));
  return unit && countBack(now, Number(digits), unit);
}
