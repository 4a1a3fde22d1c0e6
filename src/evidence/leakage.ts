import type { Document } from '../domain/provider.ts';
import { DAY } from '../domain/time.ts';

const DATE_ONLY = /^\d{4}-\d\d-\d\d$/;
const NO_ZONE = /T[\d:.]+$/;

/** The first instant that an ISO date or time can mean. One without a zone is UTC, so that every machine agrees. */
export function startOf(iso: string): number {
  return Date.parse(NO_ZONE.test(iso) ? `${iso}Z` : iso);
}

/** The last instant that an ISO date or time can mean: a date alone covers its whole day. */
export function endOf(iso: string): number {
  return startOf(iso) + (DATE_ONLY.test(iso) ? DAY - 1 : 0);
}

/** Whether a document is certainly dated after `asOf`. An undated one, or one of the same day as a bare date, is not. */
export function isAfterAsOf(published: string | null, asOf: string | undefined): boolean {
  return published !== null && asOf !== undefined && startOf(published) > endOf(asOf);
}

/** Whether a document's text, as it was served, is from after `asOf`. */
export function isLate({ published, revised }: Document, asOf: string | undefined): boolean {
  return isAfterAsOf(revised ?? published, asOf);
}
