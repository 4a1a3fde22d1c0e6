import type { Progress } from '../domain/progress.ts';
import { progressLine } from '../report/progress-line.ts';

export interface ProgressBar {
  update(progress: Progress): void;
  stop(): void;
}

interface Stream {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

const REDRAW_MS = 200;
const LOG_MS = 15_000;
/** The pace of recent work predicts best: a resumed run begins with trials that cost nothing. */
const PACE_WINDOW_MS = 30_000;
const ERASE_LINE = '\r\u001b[K';

/** A bar on a terminal; in a log, a plain line now and then. Quick work shows nothing. */
export function showProgress(label: string, stream: Stream = process.stderr): ProgressBar {
  const redraws = stream.isTTY === true && process.env.TERM !== 'dumb';
  const interval = redraws ? REDRAW_MS : LOG_MS;
  let samples = [{ at: performance.now(), done: 0 }];
  let latest: Progress | undefined;
  let shown = false;

  function timeLeft({ done, total }: Progress): number | null {
    const at = performance.now();
    const recent = samples.filter((sample) => at - sample.at < PACE_WINDOW_MS && sample.done <= done);
    const before = samples.findLast((sample) => at - sample.at >= PACE_WINDOW_MS && sample.done < done);
    samples = [...(before ? [before] : []), ...recent, { at, done }];
    const [since] = samples;
    return since && done > since.done ? ((at - since.at) * (total - done)) / (done - since.done) : null;
  }

  function draw(): void {
    if (!latest) return;
    const line = progressLine(label, latest, timeLeft(latest), (stream.columns || 80) - 1);
    stream.write(redraws ? `${ERASE_LINE}${line}` : `${line}\n`);
    shown = true;
  }

  const timer = setInterval(draw, interval).unref();
  return {
    update(progress) {
      latest = progress;
      // A replay can keep the event loop too busy for the timer.
      if (performance.now() - (samples.at(-1)?.at ?? 0) > 2 * interval) draw();
    },
    stop() {
      clearInterval(timer);
      if (shown && redraws) stream.write(ERASE_LINE);
      latest = undefined;
      shown = false;
    },
  };
}
