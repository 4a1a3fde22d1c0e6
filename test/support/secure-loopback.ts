import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
import { onTestFinished } from 'vitest';
import { createAuthority } from '../../src/traffic/proxy/authority.ts';
import { loopback } from './loopback.ts';

/** `loopback` over HTTPS. `certificate` is the authority that vouches for it, which nothing trusts unless told to. */
export async function secureLoopback(answer) {
  const plain = await loopback(answer);
  const authority = await createAuthority();
  const secureContext = await authority.contextFor('127.0.0.1');
  const front = createServer({ noDelay: true }, (socket) => {
    const outer = new TLSSocket(socket, { isServer: true, secureContext });
    const inner = connect({ host: '127.0.0.1', port: new URL(plain.origin).port, noDelay: true });
    outer.on('error', () => inner.destroy()).pipe(inner);
    inner.on('error', () => outer.destroy()).pipe(outer);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    front.close();
    return plain.stop();
  };
  onTestFinished(stop);
  const origin = `https://127.0.0.1:${front.address().port}`;
  return { origin, requests: plain.requests, certificate: authority.certificate, stop };
}
