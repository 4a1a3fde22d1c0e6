// Sends every TCP connection to the proxy, whichever client or agent opens it.
const dgram = require('node:dgram');
const { readFileSync } = require('node:fs');
const net = require('node:net');
const tls = require('node:tls');

const LOCAL = ['localhost', '127.0.0.1', '::1'];

/** Asks the proxy to play `target` on this connection. It sends no answer, so the client can start at once. */
function preamble({ username, password }, target) {
  const headers = `proxy-authorization: Basic ${btoa(`${username}:${password}`)}\r\nsamefacts-direct: 1`;
  return `CONNECT ${target} HTTP/1.1\r\n${headers}\r\n\r\n`;
}

const refusal = (what) =>
  Object.assign(new Error(`samefacts: ${what} cannot be recorded, so it was refused`), { code: 'ENETUNREACH' });

/** The options and the listener, from any of the ways to call `connect`. */
function readArguments(given) {
  const args = Array.isArray(given[0]) ? given[0] : given;
  const [first, second] = args;
  const options = { ...args.find((each) => each && typeof each === 'object') };
  if (typeof first !== 'object') options[Number.isNaN(Number(first)) ? 'path' : 'port'] = first;
  if (typeof second === 'string') options.host = second;
  return [options, args.find((each) => typeof each === 'function')];
}

function redirect(proxy, authorityFile) {
  const { connect } = net.Socket.prototype;
  const { listen } = net.Server.prototype;
  const connectTls = tls.connect;
  const servers = new Set();
  const isOwn = (port) => [...servers].some((server) => server.address()?.port === port);
  const staysLocal = ({ path, host, port }) =>
    path || (LOCAL.includes(host || 'localhost') && (String(port) === proxy.port || isOwn(Number(port))));

  net.Server.prototype.listen = function (...args) {
    servers.add(this.once('close', () => servers.delete(this)));
    return listen.apply(this, args);
  };

  net.Socket.prototype.connect = function (...args) {
    const [options, listener] = readArguments(args);
    if (staysLocal(options)) return connect.apply(this, args);
    if (this.encrypted) throw refusal('a TLS socket that tls.connect did not open');
    const { host, port, family: _, localAddress: __, ...rest } = options;
    connect.call(this, { ...rest, host: proxy.hostname, port: proxy.port }, listener);
    this.write(preamble(proxy, `${net.isIPv6(host) ? `[${host}]` : host || 'localhost'}:${port}`));
    return this;
  };

  tls.connect = (...args) => {
    const [options, listener] = readArguments(args);
    if (options.ca) options.ca = [options.ca, readFileSync(authorityFile)].flat();
    if (options.socket || staysLocal(options)) return connectTls(options, listener);
    const socket = net.connect({ host: options.host, port: options.port, noDelay: true });
    const secure = connectTls({ ...options, socket }, listener);
    return options.timeout ? secure.setTimeout(options.timeout) : secure;
  };

  dgram.Socket.prototype.send = function (...args) {
    const done = args.find((each) => typeof each === 'function') ?? ((error) => this.emit('error', error));
    process.nextTick(done, refusal('UDP'));
  };
}

module.exports = { preamble, redirect };
