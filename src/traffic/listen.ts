import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../domain/errors.ts';

export const LOOPBACK = '127.0.0.1';

/** Starts a server that no other machine can reach, and gives its port. Port 0 takes any that is free. */
export async function listen(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening');
  return (server.address() as AddressInfo).port;
}

/** As `listen`, for the user's `--port`. */
export function listenOnChosenPort(server: Server, port: number): Promise<number> {
  return listen(server, port).catch((error: unknown) => {
    throw new InputError(`Port ${port} cannot be used (${messageOf(error)}). Choose another, or leave out --port.`);
  });
}

/** A web page can reach loopback too: by DNS rebinding, which shows in Host, or directly, which shows in the rest. */
export function isForeign({ headers, socket }: IncomingMessage): boolean {
  const own = [LOOPBACK, 'localhost'].map((name) => `${name}:${socket.localPort}`);
  return (
    !own.includes(headers.host?.toLowerCase() ?? '') ||
    (headers.origin !== undefined && !own.some((host) => headers.origin === `http://${host}`)) ||
    /^(cross|same)-site$/.test(String(headers['sec-fetch-site']))
  );
}

export function stopListening(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve());
    server.closeAllConnections();
  });
}
