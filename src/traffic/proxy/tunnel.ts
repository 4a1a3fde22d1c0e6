import type { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { LIMITS } from '../../domain/limits.ts';
import type { Authority } from './authority.ts';
import type { Session } from './session.ts';

const TLS_HANDSHAKE = 0x16;

const TLS_OPTIONS = {
  isServer: true,
  ALPNProtocols: ['http/1.1'],
  // Node's HTTP server drops a TLS connection (HPE_PAUSED) if the next request comes while a reply above this is unflushed.
  highWaterMark: 2 * LIMITS.bodyBytes,
};

const TRUST =
  "A client must speak HTTP/1.1 and trust the certificate file that SSL_CERT_FILE names: pass that path where it sets its own, as in Python's `verify=`";

/** The inside of a CONNECT tunnel, where the client speaks plain HTTP to what it takes for `origin`. */
export interface Tunnel {
  socket: Duplex;
  origin: string;
}

/** The first bytes that the client sends, left in place. Undefined if it closes without sending any. */
function peek(socket: Duplex): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    socket.once('close', () => resolve(undefined));
    socket.once('readable', () => {
      const bytes: Buffer | null = socket.read();
      if (bytes) socket.unshift(bytes);
      resolve(bytes ?? undefined);
    });
  });
}

/** Accepts a CONNECT to `target` ("host:port") and answers as that host. Nothing is ever connected to it from here. */
export async function openTunnel(
  socket: Duplex,
  target: string,
  session: Session,
  authority: Authority,
): Promise<Tunnel | undefined> {
  const { hostname, host, origin } = new URL(`https://${target}`);
  const secureContext = await authority.contextFor(hostname.replace(/^\[|\]$/g, ''));
  socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
  const first = await peek(socket);
  if (!first) return void socket.destroy();
  // Some clients tunnel http:// URLs too.
  if (first[0] !== TLS_HANDSHAKE) return { socket, origin: new URL(`http://${target}`).origin };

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
