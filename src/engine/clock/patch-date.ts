import { currentTrial, type TrialClock } from '../../traffic/trial-context.ts';
import { readerOf } from './clock-reader.ts';

type Method = (this: Date, ...args: number[]) => number;

type ClockOf = () => TrialClock | undefined;

const TIME_SETTERS = ['Hours', 'Minutes', 'Seconds'].flatMap((unit) => [`set${unit}`, `setUTC${unit}`]);

/** A date holds its calendar time, which every formatter reads. This is how far its number is ahead of that. */
const leads = new WeakMap<object, number>();

function replace(holder: object, name: string, descriptor: PropertyDescriptor): () => void {
  const before = Object.getOwnPropertyDescriptor(holder, name);
  Object.defineProperty(holder, name, { configurable: true, ...descriptor });
  return () => (before ? Object.defineProperty(holder, name, before) : Reflect.deleteProperty(holder, name));
}

function clockedDate(RealDate: DateConstructor, clockOf: ClockOf): DateConstructor {
  function now(): number {
    const clock = clockOf();
    return clock && readerOf(now) === 'trial' ? clock.now() : RealDate.now();
  }
  function construct(_: DateConstructor, args: unknown[], newTarget: NewableFunction): Date {
    const date: Date = Reflect.construct(RealDate, args, newTarget);
    const clock = clockOf();
    const [given] = args;
    if (!clock || args.length > 1) return date;
    if (given instanceof RealDate) return withCalendar(date, given.getTime(), date.getTime());
    if (typeof given === 'number') {
      const calendar = clock.calendarTime(given);
      return calendar !== given && readerOf(construct) === 'trial' ? withCalendar(date, given, calendar) : date;
    }
    const reader = args.length === 0 ? readerOf(construct) : 'real';
    if (reader === 'real') return date;
    return withCalendar(date, reader === 'trial' ? clock.now() : date.getTime(), clock.startsAt);
  }
  function apply(): string {
    const clock = clockOf();
    return clock && readerOf(apply) !== 'real' ? new RealDate(clock.startsAt).toString() : RealDate();
  }
  return new Proxy(RealDate, {
    construct,
    apply,
    get: (target, name) => (name === 'now' ? now : Reflect.get(target, name)),
  });
}

function withCalendar(date: Date, time: number, calendar: number): Date {
  date.setTime(calendar);
  if (time !== calendar) leads.set(date, time - calendar);
  return date;
}

function patchMethods(prototype: Date): (() => void)[] {
  const wrap = (name: string, around: (real: Method) => Method): (() => void) =>
    replace(prototype, name, { value: around(Reflect.get(prototype, name)) });
  const asNumber = (real: Method): Method =>
    function () {
      return real.call(this) + (leads.get(this) || 0);
    };
  // `setHours(0, 0, 0, 0)` names a moment, and `setSeconds(s + 5)` only moves one.
  const namingAMoment = (fewestArguments: number) => (real: Method) =>
    function (this: Date, ...args: number[]) {
      if (args.length >= fewestArguments) leads.delete(this);
      return real.apply(this, args) + (leads.get(this) || 0);
    };
  return [
    ...['getTime', 'valueOf'].map((name) => wrap(name, asNumber)),
    ...TIME_SETTERS.map((name) => wrap(name, namingAMoment(2))),
    wrap('setTime', namingAMoment(1)),
  ];
}

/** `Intl` reads a date's number, or the system's clock where it is given none. */
function patchIntl(prototype: Intl.DateTimeFormat, clockOf: ClockOf): (() => void)[] {
  const calendarOf = (date: Date | number | undefined): Date | number | undefined => {
    const clock = clockOf();
    if (typeof date === 'object') return leads.has(date) ? +date - (leads.get(date) || 0) : date;
    return date === undefined ? clock?.startsAt : (clock?.calendarTime(date) ?? date);
  };
  const { formatToParts } = prototype;
  const formatOf = Object.getOwnPropertyDescriptor(prototype, 'format')?.get as () => typeof prototype.format;
  return [
    replace(prototype, 'format', {
      get(this: Intl.DateTimeFormat) {
        const format = formatOf.call(this);
        return (date?: Date | number) => format(calendarOf(date));
      },
    }),
    replace(prototype, 'formatToParts', {
      value(this: Intl.DateTimeFormat, date?: Date | number) {
        return formatToParts.call(this, calendarOf(date));
      },
    }),
  ];
}

/** Makes `Date` and `Intl` answer from the clock of the trial that asks, until the returned undo is called. */
export function patchDate(clockOf: ClockOf = () => currentTrial()?.clock): () => void {
  const { prototype } = Date;
  const value = clockedDate(Date, clockOf);
  const undos = [
    replace(globalThis, 'Date', { value }),
    replace(prototype, 'constructor', { value }),
    ...patchMethods(prototype),
    ...patchIntl(Intl.DateTimeFormat.prototype, clockOf),
  ];
  return () => {
    for (const undo of undos) undo();
  };
}
