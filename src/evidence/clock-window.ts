import type { Search } from '../domain/provider.ts';
import { DAY } from '../domain/time.ts';

const MINUTE = 60_000;

/** A recorded search, and when it was made. */
export interface PastSearch {
  search: Search;
  at: Date;
}

export interface Clocks {
  now: Date;
  /** When the question's evidence was captured. */
  capturedAt: Date;
  asOf: string | undefined;
}

type Bound = 'after' | 'before';

/** A date with no time reads as the first or last instant of its day. */
const isWholeDay = (time: number): boolean => time % DAY === 0 || (time + 1) % DAY === 0;
const dayOf = (time: number): number => Math.floor(time / DAY);
const localDayOf = (moment: Date): number => dayOf(moment.getTime() - moment.getTimezoneOffset() * MINUTE);
const offWholeDays = (span: number): number => Math.abs(span - Math.round(span / DAY) * DAY);

/** Whether two bounds lie equally far from the moments at which they were asked. */
function isSameLookBack(bound: number, now: Date, past: number, then: Date): boolean {
  if (!isWholeDay(bound)) return Math.abs(now.getTime() - bound - (then.getTime() - past)) < 5 * MINUTE;
  const moved = (bound - past) / DAY;
  return moved === dayOf(now.getTime()) - dayOf(then.getTime()) || moved === localDayOf(now) - localDayOf(then);
}

function showsClock(bound: number, name: Bound, { now, capturedAt, asOf }: Clocks): boolean {
  const age = now.getTime() - bound;
  if (!isWholeDay(bound)) {
    // A window counted from the question's `asOf` stands still.
    if (offWholeDays(Date.parse(asOf ?? '') - bound) < Math.min(1000, offWholeDays(age))) return false;
    if (age > -MINUTE && offWholeDays(age) < MINUTE) return true;
  }
  // No evidence can be newer than its capture, and "until today" is a date that moves.
  if (name === 'after') return bound > capturedAt.getTime() && age >= 0;
  return isWholeDay(bound) && [dayOf(now.getTime()), localDayOf(now)].includes(dayOf(bound));
}

/**
 * A search whose dates the client took from its clock ("since a week ago"), as it would have been asked when the
 * evidence was captured. Any other is returned as it is. A bound only ever moves back, so nothing later is let in.
 */
export function atCaptureTime(search: Search, recorded: readonly PastSearch[], clocks: Clocks): Search {
  const { now, capturedAt } = clocks;
  const isRecorded = (name: Bound): boolean => recorded.some((past) => past.search[name] === search[name]);
  const bounds = (['after', 'before'] as const).flatMap((name) => {
    const bound = search[name];
    return bound === undefined || isRecorded(name) ? [] : [{ name, time: Date.parse(bound) }];
  });
  const twins = bounds.map(({ name, time }) =>
    recorded.find(({ search: past, at }) => isSameLookBack(time, now, Date.parse(past[name] ?? ''), at)),
  );
  const endsNow = bounds.some(({ name, time }) => name === 'before' && showsClock(time, name, clocks));
  const moved = bounds.flatMap(({ name, time }, index): [Bound, string][] => {
    const asRecorded = twins[index]?.search[name];
    const days = dayOf(now.getTime()) - dayOf(capturedAt.getTime());
    const elapsed = isWholeDay(time) ? days * DAY : now.getTime() - capturedAt.getTime();
    const then = asRecorded ? Date.parse(asRecorded) : time - elapsed;
    const follows = asRecorded || endsNow || showsClock(time, name, clocks);
    return follows && then < time ? [[name, new Date(then).toISOString()]] : [];
  });
  return { ...search, ...Object.fromEntries(moved) };
}
