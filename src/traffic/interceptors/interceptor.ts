import type { TrialContext } from '../trial-context.ts';

/** Takes over one way out of the process, and returns its undo. Code with no context is left alone. */
export type Interceptor = (contextOf: () => TrialContext | undefined) => () => void;
