import { createRequire } from 'node:module';

interface Cephes {
  incbet(a: number, b: number, x: number): number;
  incbi(a: number, b: number, y: number): number;
}

let loaded: Cephes | undefined;

// Its CommonJS build is ready at once, where the ES one must be awaited; and aggregating alone never pays for it.
function cephes(): Cephes {
  loaded ??= createRequire(import.meta.url)('cephes') as Cephes;
  return loaded;
}

/** The standard normal's 97.5th and 80th percentiles. */
export const Z_95 = 1.959963984540054;
export const Z_POWER = 0.8416212335729143;

/** P(|T| >= |t|) under Student's t. The degrees of freedom need not be whole. */
export function twoSidedP(t: number, degrees: number): number {
  return cephes().incbet(degrees / 2, 0.5, degrees / (degrees + t * t));
}

/** The t below which this share, over a half, of Student's distribution lies. */
export function tQuantile(share: number, degrees: number): number {
  const x = cephes().incbi(degrees / 2, 0.5, 2 * (1 - share));
  return Math.sqrt((degrees * (1 - x)) / x);
}
