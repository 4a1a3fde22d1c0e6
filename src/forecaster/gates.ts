import type { Document } from '../domain/provider.ts';
import type { Settings } from './settings.ts';

const DAY = 86_400_000;

/**
 * The consistency gate: nothing dated on or after `asOf`. It acts before the model reads a result, because no later
 * search could make the model forget a leaked answer.
 */
export function isConsistent({ published }: Document, asOf: string | undefined, { withhold }: Settings): boolean {
  if (withhold === 'nothing' || asOf === undefined) return true;
  return published === null ? withhold === 'late' : Date.parse(published) < Date.parse(asOf);
}

function coverage(documents: Document[], { minEvidence }: Settings): string | undefined {
  const sources = new Set(documents.map(({ url, text }) => url || text)).size;
  return sources < minEvidence ? `coverage (${sources} of the ${minEvidence} sources needed)` : undefined;
}

/** Most search results carry no date, so only evidence that is all known to be old fails. */
function freshness(documents: Document[], asOf: string | undefined, { maxAgeDays }: Settings): string | undefined {
  if (maxAgeDays === null || asOf === undefined || documents.length === 0) return undefined;
  const oldest = Date.parse(asOf) - maxAgeDays * DAY;
  const stale = documents.every(({ published }) => published !== null && Date.parse(published) < oldest);
  return stale ? `freshness (every source is over ${maxAgeDays} days old)` : undefined;
}

/** The gates that stand between this evidence and a forecast. */
export function failedGates(documents: Document[], asOf: string | undefined, settings: Settings): string[] {
  return [coverage(documents, settings), freshness(documents, asOf, settings)].filter((gate) => gate !== undefined);
}
