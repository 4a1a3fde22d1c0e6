import { createRequire } from 'node:module';
import type * as Luxon from 'luxon';

let loaded: typeof Luxon | undefined;

/** Loaded when first needed, since most dates are ISO 8601 already. */
export const luxon = (): typeof Luxon => (loaded ??= createRequire(import.meta.url)('luxon'));
