import { setTimeout as sleep } from 'node:timers/promises';
import { getSemaphore } from '@henrygd/semaphore';
import type { HeaderMap } from '../../domain/http.ts';

export interface HostLimit {
  /** Requests in flight at once. */
  concurrency?: number | undefined;
  perSecond?: number | undefined;
  perMinute?: number | undefined;
}

/** A server that asks for longer has run out of quota: better that the trials fail, and resume later. */
const LONGEST_PAUSE_MS = 5 * 60_000;

function requestedPause(headers: HeaderMap): number {
  const { 'retry-after-ms': milliseconds, 'retry-after': secondsOrDate = '' } = headers;
  return Number(milliseconds) || Number(secondsOrDate) * 1000 || Date.parse(secondsOrDate) - Date.now();
}

/** Spaces the live requests to one host, across all trials. */
export class HostPace {
  readonly #gapMs: number;
  readonly #slots: ReturnType<typeof getSemaphore>;
  #nextAt = 0;

  constructor({ concurrency = Infinity, perSecond = Infinity, perMinute = Infinity }: HostLimit = {}) {
    this.#gapMs = Math.max(1000 / perSecond, 60_000 / perMinute);
    this.#slots = getSemaphore(Symbol(), concurrency);
  }

  /** Resolves when a request may go. Call `leave` when it has ended, unless this rejects. */
  async enter(signal: AbortSignal): Promise<void> {
    await this.#slots.acquire();
    try {
      while (performance.now() < this.#nextAt) await sleep(this.#nextAt - performance.now(), undefined, { signal });
      signal.throwIfAborted();
    } catch (error) {
      this.leave();
      throw error;
    }
    this.#nextAt = performance.now() + this.#gapMs;
  }

  leave(): void {
    this.#slots.release();
  }

  /** Delays every trial's next request for as long as a reply's `Retry-After` asks. */
  applyRetryAfter(status: number, headers: HeaderMap): void {
    const pause = status === 429 || status >= 500 ? requestedPause(headers) : 0;
    if (pause > 0 && pause <= LONGEST_PAUSE_MS) this.#nextAt = Math.max(this.#nextAt, performance.now() + pause);
  }
}
