import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import { MCP_HOST } from '../../providers/mcp/mcp.ts';
import { IgnoredHosts } from '../gateway/ignored-hosts.ts';
import { LOOPBACK, listen, stopListening } from '../listen.ts';
import { readBody, relay, writeReply } from '../relay.ts';
import { type Responder, refusal } from '../responder.ts';
import { createAuthority } from './authority.ts';
import { serveBridge } from './mcp-bridge.ts';
import { type Session, trackSocket } from './session.ts';
import { notHttp, openTunnel } from './tunnel.ts';

const CHALLENGE = 'Basic realm="samefacts"';

/** One process's access to the proxy. */
export interface ProxyAccess extends Pick<Session, 'faults' | 'hints'> {
  /** The proxy's address, with a token as its credentials. */
  url: string;
  /** Drops its connections. */
  hangUp(): void;
  /** Also invalidates its token. */
  revoke(): void;
}

export interface ProxyOptions {
  ignored?: IgnoredHosts | undefined;
  /** A socket that is listening already, as in another network namespace. */
  listener?: Server | undefined;
}

export interface ProxyServer {
  /** The authority that clients must trust, as PEM. */
  certificate: string;
  admit(respond: Responder): ProxyAccess;
  close(): Promise<void>;
}

/**
 * Behind a proxy, Python's urllib3 holds a body back until its headers are acknowledged, and TCP waits 40 ms to do that
 * unless it has something to send. HTTP lets a server say "100 Continue" unasked, but undici rejects it: that client,
 * which never holds back, is known by its lower-case `host`.
 */
function acknowledgeHeaders(incoming: IncomingMessage, outgoing: ServerResponse): void {
  if (incoming.rawHeaders[0] !== 'Host' || incoming.httpVersion !== '1.1' || incoming.headers.expect) return;
  setImmediate(() => incoming.complete || outgoing.headersSent || outgoing.writeContinue());
}

async function forward(incoming: IncomingMessage, outgoing: ServerResponse, session: Session, url: URL): Promise<void> {
  const refuse = (fault: string, status: number): Promise<void> => {
    session.faults.add(fault);
    return writeReply(outgoing, refusal(fault, status));
  };
  if (incoming.headers.upgrade?.toLowerCase() === 'websocket') {
    return refuse(`It opened a WebSocket to ${url.host}, which cannot be recorded. Use the service's HTTP API.`, 501);
  }
  const body = await readBody(incoming, LIMITS.bodyBytes);
  if (!body) return refuse(`It sent ${url.host} a request of over ${megabytes(LIMITS.bodyBytes)}.`, 413);
  return relay({ incoming, url: url.href, body }, outgoing, session.respond);
}

/** A loopback HTTP and HTTPS proxy that hands each request to the trial whose token it carries. */
export async function startProxy({ ignored = new IgnoredHosts(), listener }: ProxyOptions = {}): Promise<ProxyServer> {
  const authority = await createAuthority();
  const sessions = new Map<string, Session>();
  const tunnels = new WeakMap<Duplex, { session: Session; origin: string; isDirect: boolean }>();
  const sessionOf = ({ headers, socket }: IncomingMessage): Session | undefined =>
    tunnels.get(socket)?.session ?? sessions.get(headers['proxy-authorization']?.replace(/^basic +/i, '') ?? '');

  async function onRequest(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const tunnel = tunnels.get(incoming.socket);
    const session = sessionOf(incoming);
    if (!session) {
      outgoing.setHeader('proxy-authenticate', CHALLENGE);
      return writeReply(outgoing, refusal('this proxy needs the user name and password that are in HTTPS_PROXY.', 407));
    }
    trackSocket(session, incoming.socket);
    if (!tunnel?.isDirect) acknowledgeHeaders(incoming, outgoing);
    const target = incoming.url?.startsWith('/') ? `${tunnel?.origin ?? ''}${incoming.url}` : (incoming.url ?? '');
    if (/^https?:\/\//i.test(target) && URL.canParse(target))
      return forward(incoming, outgoing, session, new URL(target));
    session.faults.add('It sent the proxy a request without a whole http or https URL.');
    return writeReply(outgoing, refusal('a proxy needs a whole http or https URL.', 400));
  }

  async function onConnect(incoming: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    socket.on('error', () => socket.destroy());
    const session = sessionOf(incoming);
    if (!session) {
      const reply = `HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: ${CHALLENGE}\r\nConnection: close`;
      return void socket.end(`${reply}\r\n\r\n`, () => socket.destroy());
    }
    trackSocket(session, socket);
    socket.unshift(head);
    const target = incoming.url ?? '';
    if (target.startsWith(`${MCP_HOST}:`)) return serveBridge(socket, session);
    const isDirect = 'samefacts-direct' in incoming.headers;
    const tunnel = await openTunnel(socket, target, session, { authority, ignored, isDirect });
    if (!tunnel) return;
    tunnels.set(tunnel.socket, { session, origin: tunnel.origin, isDirect });
    server.emit('connection', tunnel.socket);
  }

  // A trial has its own time limit, and an idle connection that we close can fail the client's next request.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 });
  server.on('request', (incoming, outgoing) => onRequest(incoming, outgoing).catch(() => outgoing.destroy()));
  server.on('connect', (incoming, socket, head) => onConnect(incoming, socket, head).catch(() => socket.destroy()));
  server.on('clientError', ({ code = '' }: NodeJS.ErrnoException, socket) => {
    const tunnel = tunnels.get(socket);
    // The other is a client that hung up in the middle of a request.
    if (code.startsWith('HPE_') && code !== 'HPE_INVALID_EOF_STATE')
      tunnel?.session.faults.add(notHttp(new URL(tunnel.origin).host));
    socket.destroy();
  });
  if (listener) await once(server.listen(listener), 'listening');
  const port = listener ? (server.address() as AddressInfo).port : await listen(server);

  return {
    certificate: authority.certificate,
    admit(respond) {
      const credentials = `trial:${randomBytes(16).toString('hex')}`;
      const session: Session = { respond, sockets: new Set(), faults: new Set(), hints: new Set() };
      sessions.set(btoa(credentials), session);
      const hangUp = (): void => {
        for (const socket of session.sockets) socket.destroy();
      };
      return {
        hangUp,
        url: `http://${credentials}@${LOOPBACK}:${port}`,
        faults: session.faults,
        hints: session.hints,
        revoke() {
          sessions.delete(btoa(credentials));
          hangUp();
        },
      };
    },
    close() {
      for (const { sockets } of sessions.values()) for (const socket of sockets) socket.destroy();
      return stopListening(server);
    },
  };
}
