import type { HeaderMap, HttpRequest } from '../../domain/http.ts';
import type { StartupTraffic } from '../startup-traffic.ts';
import type { HttpServer } from './http-server.ts';
import { serverFor } from './http-sessions.ts';
import { type McpMessage, SESSION_HEADER, type StdioPeer } from './message.ts';
import { credentialHeaders, httpAddress, stdioAddress } from './server-address.ts';

/** A client's server, over either transport. */
export interface Connection {
  /** Where its requests are filed, and with what headers. */
  url: string;
  headers: HeaderMap;
  isStdio: boolean;
  /** The real one's process or session, which starts when it is first asked. */
  server(): object;
  ask(message: McpMessage, signal: AbortSignal): Promise<McpMessage>;
}

export function overStdio(server: StdioPeer, { folder, inspector }: StartupTraffic): Connection {
  return {
    url: stdioAddress(server.launch, folder),
    headers: credentialHeaders(server.launch, inspector.rules),
    isStdio: true,
    server: () => server,
    ask: (message, signal) => server.ask(message, signal),
  };
}

/** `newSession` is the id that the client is about to be given, if this request is its greeting. */
export function overHttp(request: HttpRequest, newSession: string | undefined, { client }: StartupTraffic): Connection {
  const server = (): HttpServer => serverFor(client, newSession ?? request.headers[SESSION_HEADER]);
  return {
    url: httpAddress(request.url),
    headers: request.headers,
    isStdio: false,
    server,
    ask: (message, signal) => server().ask(request, message, signal),
  };
}
