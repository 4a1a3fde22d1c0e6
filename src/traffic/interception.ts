import { syncBuiltinESMExports } from 'node:module';
import { interceptFetch } from './interceptors/fetch.ts';
import { interceptNodeHttp } from './interceptors/node-http.ts';
import { processWatch } from './interceptors/process-watch.ts';
import { guardSockets } from './interceptors/socket-guard.ts';
import { interceptUndici } from './interceptors/undici.ts';
import { currentContext, OURS, type TrialContext } from './trial-context.ts';

const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy', 'HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'];

/** One for each command that is running. The newest answers for code that belongs to no trial. */
const bystanders: TrialContext[] = [];
const undos: (() => void)[] = [];
let hiddenProxies: Record<string, string> = {};

function contextOf(): TrialContext | undefined {
  const context = currentContext();
  return context === OURS ? undefined : (context ?? bystanders.at(-1));
}

/**
 * Takes back what a user's module may have set as it loaded: its own global dispatcher, and proxy variables. A client
 * that saw those would address its request to the proxy, so only our live side reads them.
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

/** Sends every request in this process to its trial, or else to `bystander`, until the returned undo is called. */
export function intercept(bystander: TrialContext): () => void {
  if (bystanders.push(bystander) === 1) {
    guardSockets(contextOf);
    undos.push(interceptFetch(contextOf), interceptNodeHttp(contextOf), processWatch(contextOf));
    reassertInterception();
    // Without this, `import { request } from 'node:http'` keeps the real function.
    syncBuiltinESMExports();
  }
  return () => {
    bystanders.splice(bystanders.indexOf(bystander), 1);
    if (bystanders.length > 0) return;
    for (const undo of undos.splice(0).reverse()) undo();
    syncBuiltinESMExports();
    Object.assign(process.env, hiddenProxies);
    hiddenProxies = {};
  };
}
