import { randomUUID } from 'node:crypto';
import type { HttpRequest } from '../../domain/http.ts';
import type { LiveClient } from '../live/live-client.ts';
import { HttpServer } from './http-server.ts';
import { type McpMessage, SESSION_HEADER } from './message.ts';

const OUR_PREFIX = 'samefacts.';

/** Those that have gone live, by the session id that their client holds. */
const opened = new WeakMap<LiveClient, Map<string, HttpServer>>();

/** The id that a client gets from us. It holds the client's greeting, so a replay keeps nothing for a session. */
export function newSessionId({ params }: McpMessage): string {
  return `${OUR_PREFIX}${randomUUID()}.${Buffer.from(JSON.stringify(params ?? {})).toString('base64url')}`;
}

export function serverFor(client: LiveClient, id: string | undefined): HttpServer {
  if (!id?.startsWith(OUR_PREFIX)) return new HttpServer(client, { session: id });
  const servers = opened.get(client) ?? new Map<string, HttpServer>();
  const params = JSON.parse(Buffer.from(id.slice(id.lastIndexOf('.') + 1), 'base64url').toString());
  const server = servers.get(id) ?? new HttpServer(client, { greeting: { method: 'initialize', params } });
  opened.set(client, servers.set(id, server));
  return server;
}

export async function endSession(client: LiveClient, request: HttpRequest): Promise<void> {
  const id = request.headers[SESSION_HEADER] ?? '';
  const server = opened.get(client)?.get(id);
  opened.get(client)?.delete(id);
  // The server drops the session in time, if it does not hear this.
  await server?.close(request).catch(() => {});
}
