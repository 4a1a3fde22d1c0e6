import type { TrialContext } from '../trial-context.ts';

/** Intercepts one kind of client, and returns its undo. Code with no context is left alone. */
export type Interceptor = (contextOf: () => TrialContext | undefined) => () => void;
