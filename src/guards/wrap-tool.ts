import { SamefactsError } from '../domain/errors.ts';
import type { TrialGuard } from '../domain/guard.ts';
import { caller } from './call.ts';

/** A policy refused a call, which did not run. The message can be handed to the model as the tool's result. */
export class RefusedError extends SamefactsError {
  override readonly name = 'RefusedError';
}

export type Wrapped<Args extends unknown[], Result> = (...args: Args) => Promise<Awaited<Result>>;

/** `tool` behind whichever guard is in force when it is called. Policies see its one argument, or the list of several. */
export function wrapTool<Args extends unknown[], Result>(
  guardInForce: () => Pick<TrialGuard, 'admit'> | undefined,
  name: string,
  tool: (...args: Args) => Result,
): Wrapped<Args, Result> {
  return async (...args): Promise<Awaited<Result>> => {
    const admission = await guardInForce()?.admit({ kind: 'tool', name, arguments: args.length > 1 ? args : args[0] });
    if (admission?.refusal) throw new RefusedError(`${name} was ${admission.refusal}`);
    return await caller.run({ ...caller.getStore(), tool: name }, tool, ...args);
  };
}
