import { isRecord } from '../../domain/json.ts';
import { counted } from '../../domain/phrasing.ts';
import type { Published } from '../table.ts';

type Entry = Record<string, unknown>;

/** These ask one question of several dates. The other sources are markets, which resolve once. */
const DATA_SETS = ['acled', 'dbnomics', 'fred', 'wikipedia', 'yfinance'];

/** Two sources may give the same id. */
const idOf = ({ source, id }: Entry, date?: unknown): string => [source, id, ...(date ? [date] : [])].join('/');

function entriesOf(file: unknown, key: string): { entries: Entry[]; due: string; warnings: string[] } | undefined {
  if (!isRecord(file) || typeof file.forecast_due_date !== 'string' || !Array.isArray(file[key])) return undefined;
  const all = file[key].filter(isRecord);
  const entries = all.filter(({ id }) => !Array.isArray(id));
  const pairs = all.length - entries.length;
  const warnings = pairs > 0 ? [`left out, as they combine two questions: ${counted(pairs, 'entry', 'entries')}.`] : [];
  return { entries, due: file.forecast_due_date, warnings };
}

function questionOn(date: string | undefined, entry: Entry, due: string): Entry {
  const filled = (text: string): string =>
    text.replaceAll('{forecast_due_date}', due).replaceAll('{resolution_date}', date ?? 'the resolution date');
  const fields = Object.entries(entry)
    .filter(([name, value]) => value !== 'N/A' && name !== 'resolution_dates')
    .map(([name, value]) => [name, typeof value === 'string' ? filled(value) : value]);
  const horizon = date && { resolvesAt: date, cluster: idOf(entry) };
  return { ...Object.fromEntries(fields), id: idOf(entry, date), asOf: due, ...horizon };
}

/** A question set: one question for each date of resolution, asked on the day that forecasts were due. */
export const forecastBenchQuestions: Published = (file) => {
  const set = entriesOf(file, 'questions');
  if (!set) return undefined;
  const rows = set.entries.flatMap((entry) => {
    const dates = Array.isArray(entry.resolution_dates) ? entry.resolution_dates.map(String) : [undefined];
    return dates.map((date) => questionOn(date, entry, set.due));
  });
  return { rows, warnings: set.warnings };
};

/** A resolution set. While a market is open, `resolved_to` is its price, even where that is 0 or 1. */
export const forecastBenchOutcomes: Published = (file) => {
  const set = entriesOf(file, 'resolutions');
  if (!set) return undefined;
  const all = set.entries.map((entry) => ({
    question_id: idOf(entry, DATA_SETS.includes(String(entry.source)) && entry.resolution_date),
    outcome: entry.resolved === true ? entry.resolved_to : null,
  }));
  const resolved = new Set(all.flatMap(({ question_id, outcome }) => (outcome === null ? [] : question_id)));
  return { rows: all.filter((row) => row.outcome !== null || !resolved.has(row.question_id)), warnings: set.warnings };
};
