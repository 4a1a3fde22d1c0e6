import { Socket } from 'node:net';
import { isRecord } from '../../domain/json.ts';
import type { TrialContext } from '../trial-context.ts';

function targetOf(args: unknown[]): { host: string; port: number | undefined } {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  if (isRecord(first)) {
    return first.path
      ? { host: String(first.path), port: undefined }
      : { host: String(first.host ?? 'localhost'), port: Number(first.port) };
  }
  if (Number.isNaN(Number(first))) return { host: String(first), port: undefined };
  return { host: typeof second === 'string' ? second : 'localhost', port: Number(first) };
}

let installed = false;

/**
 * Refuses connections that bypass the interceptors: `node:http2`, a private undici Agent, a raw socket. It is never
 * removed, because a trial that ran out of time may still be running after its command returns.
 */
export function guardSockets(contextOf: () => TrialContext | undefined): void {
  if (installed) return;
  installed = true;
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
    const { host, port } = targetOf(args);
    if (contextOf()?.admitSocket(host, port) ?? true) return Reflect.apply(connect, this, args);
    const error = new Error(`samefacts: a connection to ${host} cannot be recorded, so it was refused`);
    // While it is connecting, writes wait instead of failing with a message of their own.
    Reflect.set(this, 'connecting', true);
    process.nextTick(() => this.destroy(Object.assign(error, { code: 'ECONNREFUSED' })));
    return this;
  };
}
