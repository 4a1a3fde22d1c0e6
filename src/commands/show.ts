import type { TrafficCount } from '../domain/exchange.ts';
import { type Shown, type ShowOptions, type StreamedShown, shownOf } from '../queries/shown.ts';
import { countTraffic } from '../store/contents.ts';
import { withRecording } from '../store/recording.ts';

/** As `show`, for a recording whose searches may not fit in memory. */
export function withShown<Result>(
  recording: string,
  options: ShowOptions,
  use: (shown: StreamedShown) => Result | Promise<Result>,
): Promise<Result> {
  return withRecording(recording, 'read', (open) => use(shownOf(open, options)));
}

/**
 * Looks inside a recording: an overview, one question, one trial, a search of its documents, or what guards flagged.
 *
 * @example
 * const shown = await show('rates.db', { search: 'rate cut' });
 * if ('matches' in shown) expect(shown.total).toBe(3);
 */
export function show(recording: string, options: ShowOptions = {}): Promise<Shown> {
  return withShown(recording, options, (shown) =>
    'searches' in shown ? { ...shown, searches: [...shown.searches] } : shown,
  );
}

/** How many exchanges of each kind a recording holds. */
export function showTraffic(recording: string): Promise<TrafficCount[]> {
  return withRecording(recording, 'read', countTraffic);
}
