import type { Duplex } from 'node:stream';
import type { Responder } from '../responder.ts';

/** What the proxy holds for one process, and so for the trial that it is running. */
export interface Session {
  respond: Responder;
  sockets: Set<Duplex>;
  /** Requests that never reached `respond`. They fail the trial, even if its command went on without them. */
  faults: Set<string>;
  /** What may explain a command's failure, and is harmless otherwise. */
  hints: Set<string>;
}

/** Remembers a connection, so that it is closed when the trial ends. */
export function trackSocket(session: Session, socket: Duplex): void {
  if (session.sockets.has(socket)) return;
  session.sockets.add(socket);
  socket.once('close', () => session.sockets.delete(socket));
}
