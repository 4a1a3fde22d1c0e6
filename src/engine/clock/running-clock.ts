import type { HttpRequest } from '../../domain/http.ts';
import type { TrialClock } from '../../traffic/trial-context.ts';

const HOUR_MS = 3_600_000;
const DAY_SECONDS = 86_400;
/** Only so many readings are tried with an offset, or some document's date would match one by chance. */
const RECENT_READINGS = 4;
/** A search with a date filter is shorter than this. A longer request holds documents, with times of their own. */
const SHORT_REQUEST = 2000;
const UNIX_TIME = /(?<![\w.])(?:\d{13}|\d{10})(?![\w])/g;

const seconds = (ms: number): number => Math.floor(ms / 1000);

/**
 * A clock whose number runs, so that deadlines pass, while its calendar stands still, so that a prompt is the same
 * every time. It remembers the numbers that it gave out, to know them again in a date or a request.
 */
export class RunningClock implements TrialClock {
  readonly startsAt: number;
  readonly #origin: number;
  readonly #readings = new Set<number>();
  readonly #seconds = new Set<number>();
  #recent: number[] = [];
  #firstReadAt: number | undefined;

  /** `origin` is the first number that it gives. */
  constructor(startsAt: number, origin: number = startsAt) {
    this.startsAt = startsAt;
    this.#origin = origin;
  }

  now(): number {
    const at = performance.now();
    this.#firstReadAt ??= at;
    let reading = this.#origin + Math.ceil(at - this.#firstReadAt);
    // Most dates in documents are whole seconds, and must not be taken for a reading.
    if (reading !== this.startsAt && reading % 1000 === 0) reading++;
    if (this.#readings.has(reading)) return reading;
    this.#readings.add(reading);
    this.#seconds.add(seconds(reading)).add(seconds(reading) + 1);
    this.#recent = [reading, ...this.#recent].slice(0, RECENT_READINGS);
    return reading;
  }

  calendarTime(time: number, withOffsets = true): number {
    if (this.#readings.has(time)) return this.startsAt;
    const reading = withOffsets ? this.#recent.find((one) => (time - one) % HOUR_MS === 0) : undefined;
    return reading === undefined ? time : this.startsAt + time - reading;
  }

  steady(request: HttpRequest): HttpRequest {
    if (this.#readings.size === 0) return request;
    const isShort = request.url.length + request.body.length < SHORT_REQUEST;
    const steadied = (text: string): string =>
      text.replace(UNIX_TIME, (digits) =>
        String(digits.length === 13 ? this.calendarTime(+digits, isShort) : this.#calendarSeconds(+digits, isShort)),
      );
    const body = Buffer.from(steadied(request.body.toString('latin1')), 'latin1');
    return { ...request, url: steadied(request.url), body };
  }

  /** Seconds may have been rounded down or up. */
  #calendarSeconds(time: number, withOffsets: boolean): number {
    if (this.#seconds.has(time)) return seconds(this.startsAt);
    const recent = withOffsets ? this.#recent.flatMap((one) => [seconds(one), seconds(one) + 1]) : [];
    const reading = recent.find((one) => (time - one) % DAY_SECONDS === 0);
    return reading === undefined ? time : seconds(this.startsAt) + time - reading;
  }
}
