import { expect } from 'vitest';
import { type NoWorseOptions, toBeNoWorseThanBaseline } from './no-worse.ts';

export { type WithEvidenceOptions, withEvidence } from './with-evidence.ts';
export type { NoWorseOptions };

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own type parameter
  interface Matchers<T = any> {
    /**
     * Holds each candidate to the baseline by the gate's rule: any loss must be shown to be within the margin.
     *
     * @example
     * expect(await check('scenario.ts')).toBeNoWorseThanBaseline({ candidate: 'bold' });
     */
    toBeNoWorseThanBaseline(options?: NoWorseOptions): void;
  }
}

expect.extend({ toBeNoWorseThanBaseline });
