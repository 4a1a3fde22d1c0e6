const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?\d{1,3}((,\d{3}){2,}(\.\d+)?|,\d{3}\.\d+)$/;
/** "1,234" is neither this nor GROUPED: it could be either. */
const DECIMAL_COMMA = /^[+-]?(0,\d+|\d+,(\d{1,2}|\d{4,}))$/;

/** In milliseconds, or NaN. A time without a zone is in UTC. */
export function timeOf(text: string): number {
  const [, day, time = '00:00', zone = 'Z'] = ISO_DATE.exec(text) ?? [];
  // Date.parse rolls 30 February over into March.
  const isReal = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  return isReal ? Date.parse(`${day}T${time}${zone}`) : Number.NaN;
}

export const isDate = (value: unknown): boolean =>
  value instanceof Date || (typeof value === 'string' && ISO_DATE.test(value.trim()));

function readNumber(value: unknown): number | undefined {
  if (typeof value !== 'string') return Number.isFinite(value) ? (value as number) : undefined;
  const text = value.trim().replace('−', '-');
  if (GROUPED.test(text)) return Number(text.replaceAll(',', ''));
  if (DECIMAL_COMMA.test(text)) return Number(text.replace(',', '.'));
  return PLAIN.test(text) ? readNumber(Number(text)) : undefined;
}

/** A number, or with `dates` an ISO date; undefined for anything else. */
export function readValue(value: unknown, dates: boolean): number | string | undefined {
  if (!dates) return readNumber(value);
  const text = value instanceof Date ? value.toJSON() : value;
  return typeof text === 'string' && !Number.isNaN(timeOf(text.trim())) ? text.trim() : undefined;
}
