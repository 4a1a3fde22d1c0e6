// Preloaded into a command's Node processes.
const { SAMEFACTS_PROXY, SAMEFACTS_AUTHORITY, SAMEFACTS_MCP_BRIDGE, SAMEFACTS_CLOCK } = process.env;

if (SAMEFACTS_PROXY) {
  require('./sockets.cjs').redirect(new URL(SAMEFACTS_PROXY), SAMEFACTS_AUTHORITY);
  require('./mcp.cjs').bridge(SAMEFACTS_PROXY, JSON.parse(SAMEFACTS_MCP_BRIDGE));
  if (SAMEFACTS_CLOCK) require('./clock.cjs').install(SAMEFACTS_CLOCK);
  require('node:module').syncBuiltinESMExports();
}
