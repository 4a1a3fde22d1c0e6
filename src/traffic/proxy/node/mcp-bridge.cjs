// Runs in place of a command's MCP server, and joins its standard streams to samefacts.
const { connect } = require('node:net');
const { preamble } = require('./sockets.cjs');

const proxy = new URL(process.env.SAMEFACTS_PROXY);
const socket = connect({ host: proxy.hostname, port: proxy.port, noDelay: true });
socket.write(`${preamble(proxy, 'mcp.samefacts.invalid:1')}${process.env.SAMEFACTS_MCP_SERVER}\n`);
process.stdin.on('end', () => process.exit()).pipe(socket);
socket.on('error', () => {}).on('close', () => process.exit());
socket.pipe(process.stdout).on('error', () => process.exit());
