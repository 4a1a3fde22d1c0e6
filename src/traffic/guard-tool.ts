import { type Result, screenResults } from '../guards/screen-results.ts';
import { type Wrapped, wrapTool } from '../guards/wrap-tool.ts';
import { currentTrial } from './trial-context.ts';

/** Stops the command on a spent budget, even if the pipeline catches the error. */
async function stoppingOnError<Value>(work: Promise<Value>): Promise<Value> {
  try {
    return await work;
  } catch (error) {
    currentTrial()?.stop(error);
    throw error;
  }
}

/**
 * Puts a tool behind the guards of whichever trial calls it. A refused call throws RefusedError and does not run.
 * Outside a trial, or with no guards, the tool simply runs.
 *
 * @example const search = guardTool('search', ({ query }) => client.search(query));
 */
export function guardTool<Args extends unknown[], Value>(
  name: string,
  tool: (...args: Args) => Value,
): Wrapped<Args, Value> {
  return wrapTool(
    () => {
      const guard = currentTrial()?.guard;
      return guard && { admit: (call) => stoppingOnError(guard.admit(call)) };
    },
    name,
    tool,
  );
}

/** Screens results that did not come over HTTP with the running trial's guards, and returns those that may be seen. */
export function guardResults<Item extends Result>(results: Item[]): Promise<Item[]> {
  return stoppingOnError(screenResults(currentTrial()?.guard, results));
}
