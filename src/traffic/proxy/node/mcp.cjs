// Has an MCP client start our bridge in place of a stdio server. samefacts starts the real one if it needs it.
const { ChildProcess } = require('node:child_process');
const { resolve } = require('node:path');

/** The classes that start a server in the official SDKs and in the AI SDK. */
const TRANSPORT = /\bStdio(Client|MCP)Transport\b|@modelcontextprotocol.*stdio\.[cm]?js/;

/** How the server was to be started, if the caller of `ChildProcess.spawn(options)` is an MCP client. */
function launchOf({ file, args, cwd, envPairs }) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 12;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  if (!TRANSPORT.test(stack)) return undefined;
  const env = Object.fromEntries(envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
  const client = { cwd: process.cwd(), env: { ...process.env } };
  return { command: [file, ...args.slice(1)], cwd: resolve(cwd ?? '.'), env, client };
}

function bridge(proxy, command) {
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    const launch = launchOf(options);
    if (!launch) return spawn.call(this, options);
    const envPairs = [`SAMEFACTS_PROXY=${proxy}`, `SAMEFACTS_MCP_SERVER=${JSON.stringify(launch)}`];
    return spawn.call(this, { ...options, file: command[0], args: command, cwd: undefined, envPairs });
  };
}

module.exports = { bridge, launchOf };
