import { delimiter, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Clients disagree on the case: curl reads only `http_proxy`, and others only `HTTP_PROXY`. */
export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'http_proxy', 'https_proxy', 'all_proxy'];

const AUTHORITY_VARIABLES = [
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'NODE_EXTRA_CA_CERTS',
  'DENO_CERT',
  'AWS_CA_BUNDLE',
  'HTTPLIB2_CA_CERTS',
];

/** Exemptions from the proxy, and npm's settings, which axios and others prefer to the usual variables. */
const BYPASS_VARIABLES = /^(npm_config_)?(no_?proxy)$|^npm_config_(https?_)?proxy$/i;

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** `base`, changed so that a child process sends all its HTTP to the proxy and trusts `authorityFile` alone. */
export function proxyEnvironment(base: NodeJS.ProcessEnv, proxyUrl: string, authorityFile: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(base).filter(([name]) => !BYPASS_VARIABLES.test(name))),
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxyUrl])),
    ...Object.fromEntries(AUTHORITY_VARIABLES.map((name) => [name, authorityFile])),
    // Hides the system's authorities from OpenSSL, so that a client which ignores the proxy fails rather than goes live.
    SSL_CERT_DIR: dirname(authorityFile),
    // Python and Node run our code first, which catches their other clients.
    NODE_OPTIONS: `${base.NODE_OPTIONS ?? ''} --require ${JSON.stringify(here('node/preload.cjs'))}`.trim(),
    PYTHONPATH: [here('python'), base.PYTHONPATH].filter(Boolean).join(delimiter),
    SAMEFACTS_PROXY: proxyUrl,
    SAMEFACTS_AUTHORITY: authorityFile,
    SAMEFACTS_MCP_BRIDGE: JSON.stringify([process.execPath, here('node/mcp-bridge.cjs')]),
  };
}

/** The environment that a child passed on, with the user's own values back in place of ours. */
export function withoutProxy(passed: NodeJS.ProcessEnv, users: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!passed.SAMEFACTS_PROXY) return passed;
  const ours = Object.keys(proxyEnvironment({}, '', '')).concat('SAMEFACTS_CLOCK', 'NO_PROXY', 'no_proxy');
  return { ...passed, ...Object.fromEntries(ours.map((name) => [name, users[name]])) };
}
