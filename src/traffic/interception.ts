import { syncBuiltinESMExports } from 'node:module';
import { interceptFetch } from './interceptors/fetch.ts';
import { interceptMcpStdio } from './interceptors/mcp-stdio.ts';
import { interceptNodeHttp } from './interceptors/node-http.ts';
import { watchProcesses } from './interceptors/process-watch.ts';
import { guardSockets } from './interceptors/socket-guard.ts';
import { interceptUndici } from './interceptors/undici.ts';
import { PROXY_VARIABLES } from './proxy/environment.ts';
import { currentContext, OURS, type TrialContext } from './trial-context.ts';

/** One for each command that is running. The newest answers for code that belongs to no trial. */
const fallbacks: TrialContext[] = [];
const undos: (() => void)[] = [];
let hiddenProxies: Record<string, string> = {};

function contextOf(): TrialContext | undefined {
  const context = currentContext();
  return context === OURS ? undefined : (context ?? fallbacks.at(-1));
}

/**
 * Overrides what a user's module may have set as it loaded: its own global dispatcher, and proxy variables. A client
 * that saw those would address its request to the proxy, so only the live client reads them.
 */
export function reassertInterception(): void {
  undos.push(interceptUndici(contextOf));
  for (const name of PROXY_VARIABLES) {
    const value = process.env[name];
    if (value !== undefined) hiddenProxies[name] = value;
    delete process.env[name];
  }
}

/** The environment as the user set it, proxies included. */
export function usersEnvironment(): NodeJS.ProcessEnv {
  return { ...hiddenProxies, ...process.env };
}

/** Sends every request in this process to its trial, or else to `fallback`, until the returned undo is called. */
export function intercept(fallback: TrialContext): () => void {
  if (fallbacks.push(fallback) === 1) {
    guardSockets(contextOf);
    undos.push(interceptFetch(contextOf), interceptNodeHttp(contextOf), watchProcesses(contextOf));
    // Over the watch, which has no need to hear of a server that is not started.
    undos.push(interceptMcpStdio(contextOf));
    reassertInterception();
    // Without this, `import { request } from 'node:http'` keeps the real function.
    syncBuiltinESMExports();
  }
  return () => {
    fallbacks.splice(fallbacks.indexOf(fallback), 1);
    if (fallbacks.length > 0) return;
    for (const undo of undos.splice(0).reverse()) undo();
    syncBuiltinESMExports();
    Object.assign(process.env, hiddenProxies);
    hiddenProxies = {};
  };
}
