import { whole as grouped } from '../domain/phrasing.ts';

export { counted, series } from '../domain/phrasing.ts';

/** What stands in for a figure that does not exist. */
export const NONE = '-';

type Figure = number | null | undefined;

/** Four places, or two significant digits where those would show a small number as zero. */
export function decimal(value: Figure, places = 4): string {
  if (value == null) return NONE;
  const text = value.toFixed(places);
  return Number(text) === 0 && Math.abs(value) > 1e-12 ? value.toExponential(1) : text.replace(/^-(?=[0.]*$)/, '');
}

export function signed(value: Figure, places = 4): string {
  const text = decimal(value, places);
  return value != null && Number(text) > 0 ? `+${text}` : text;
}

export function range(interval: readonly [number, number] | null | undefined, show = signed): string {
  return interval ? `${show(interval[0])} to ${show(interval[1])}` : NONE;
}

/** Never rounds to none or all what is not. */
export function percent(share: Figure, places = 0): string {
  if (share == null) return NONE;
  const step = 10 ** -places;
  const text = (100 * share).toFixed(places);
  if (share > 0 && Number(text) === 0) return `<${step}%`;
  return share < 1 && Number(text) === 100 ? `>${100 - step}%` : `${text}%`;
}

export function pValue(p: Figure): string {
  if (p == null) return NONE;
  // Just under 0.05 must not read as 0.05.
  if (p < 0.05 && p >= 0.0495) return String(Math.floor(p * 1e4) / 1e4);
  return p < 0.001 ? '<0.001' : p.toFixed(p < 0.1 ? 3 : 2);
}

export function whole(count: Figure): string {
  return count == null ? NONE : grouped(count);
}
