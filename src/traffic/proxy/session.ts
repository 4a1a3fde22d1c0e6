import type { Duplex } from 'node:stream';
import type { Responder } from '../responder.ts';

/** What the proxy holds for one trial. */
export interface Session {
  respond: Responder;
  sockets: Set<Duplex>;
  /** Requests that never reached `respond`. The trial cannot be believed, even if its command went on without them. */
  faults: Set<string>;
  /** What may explain a command's failure, and is harmless otherwise. */
  hints: Set<string>;
}

/** Ties a connection's life to the trial's. */
export function adopt(session: Session, socket: Duplex): void {
  if (session.sockets.has(socket)) return;
  session.sockets.add(socket);
  socket.once('close', () => session.sockets.delete(socket));
}
