import { connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { LIMITS } from '../../domain/limits.ts';
import type { IgnoredHosts } from '../gateway/ignored-hosts.ts';
import type { Authority } from './authority.ts';
import type { Session } from './session.ts';

const TLS_HANDSHAKE = 0x16;

const WEB_PORTS = [80, 443];
/** A client that is silent for so long is waiting for the server to speak first, as MySQL's and SMTP's do. */
const SILENCE_MS = { ignored: 200, refused: 10_000 };

const TLS_OPTIONS = {
  isServer: true,
  ALPNProtocols: ['http/1.1'],
  // Node's HTTP server drops a TLS connection (HPE_PAUSED) if the next request comes while a reply above this is unflushed.
  highWaterMark: 2 * LIMITS.bodyBytes,
};

const TRUST =
  "A client must speak HTTP/1.1 and trust the certificate file that SSL_CERT_FILE names: pass that path where it sets its own, as in curl's `--cacert`";

/** The inside of a CONNECT tunnel, where the client speaks plain HTTP to what it takes for `origin`. */
export interface Tunnel {
  socket: Duplex;
  origin: string;
}

export interface TunnelOptions {
  authority: Authority;
  ignored: IgnoredHosts;
  /** The client meant to reach the host itself, and expects no answer to the CONNECT that our preload sent. */
  isDirect: boolean;
}

export const notHttp = (host: string): string =>
  `It opened a connection to ${host} that is not HTTP/1.1, which cannot be recorded. If it is not evidence (tracing, a database), list the host in \`evidence.ignoreHosts\`.`;

/** The first bytes that the client sends, left in place: none if it waits for `patience` ms, undefined if it closes. */
function peek(socket: Duplex, patience: number | undefined): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const done = (bytes?: Buffer): void => {
      clearTimeout(timer);
      socket.off('readable', read).off('close', closed);
      resolve(bytes);
    };
    const closed = (): void => done();
    const read = (): void => {
      const bytes: Buffer | null = socket.read();
      if (bytes) socket.unshift(bytes);
      done(bytes ?? undefined);
    };
    const timer = patience === undefined ? undefined : setTimeout(done, patience, Buffer.alloc(0));
    socket.on('close', closed).on('readable', read);
  });
}

function speaksHttp(first: Buffer, port: number): boolean {
  if (first[0] === TLS_HANDSHAKE) return port === 443 || first.includes('http/1.1');
  return /^[A-Z]+ \S+ HTTP\/1/.test(first.toString('latin1', 0, 16_384));
}

/**
 * Accepts a CONNECT to `target` ("host:port") and answers as that host. Only a host that the scenario ignores is ever
 * connected to from here, for a protocol other than HTTP.
 */
export async function openTunnel(
  socket: Duplex,
  target: string,
  session: Session,
  { authority, ignored, isDirect }: TunnelOptions,
): Promise<Tunnel | undefined> {
  const { hostname, host, origin, port: given } = new URL(`https://${target}`);
  const [name, port] = [hostname.replace(/^\[|\]$/g, ''), Number(given || 443)];
  const isIgnored = ignored.coversSocket(name, port);
  if (!isDirect) socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
  const mayAwaitGreeting = isDirect && !WEB_PORTS.includes(port);
  const first = await peek(socket, mayAwaitGreeting ? SILENCE_MS[isIgnored ? 'ignored' : 'refused'] : undefined);
  if (!first) return void socket.destroy();
  if (isIgnored && !speaksHttp(first, port)) return void pipeline(socket, connect(port, name), socket, () => {});
  if (first[0] !== TLS_HANDSHAKE) {
    // A request line may come in pieces, so the HTTP parser judges the rest.
    if (/^[A-Z]/.test(first.toString('latin1', 0, 1))) return { socket, origin: new URL(`http://${target}`).origin };
    session.faults.add(notHttp(target));
    return void socket.destroy();
  }

  const secureContext = await authority.contextFor(name);
  const secure = new TLSSocket(socket, { ...TLS_OPTIONS, secureContext });
  return new Promise((resolve) => {
    // Node's own clients refuse a certificate by hanging up, which looks the same as a cancelled request.
    const hungUp = (): void => {
      session.hints.add(`It hung up during the TLS handshake for ${host}. ${TRUST}.`);
      secure.destroy();
      resolve(undefined);
    };
    const failed = ({ code = '' }: NodeJS.ErrnoException): void => {
      if (!code.startsWith('ERR_SSL_')) return;
      session.faults.add(`It refused the proxy's TLS handshake for ${host} (${code}). ${TRUST}.`);
      secure.off('close', hungUp);
      resolve(undefined);
    };
    secure.on('error', failed).once('close', hungUp).once('end', hungUp);
    secure.once('secure', () => {
      secure.off('error', failed).off('close', hungUp).off('end', hungUp);
      resolve({ socket: secure, origin });
    });
  });
}
