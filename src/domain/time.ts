/** In milliseconds. */
export const HOUR = 3_600_000;
export const DAY: number = 24 * HOUR;

/** The date of an ISO time, as it is written. */
export const dayOf = (time = ''): string => time.slice(0, 10);
