import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { HeaderMap } from '../domain/http.ts';
import type { Reply, Responder } from './responder.ts';

/** These describe one connection, so they end with it. */
const HOP_BY_HOP = new Set([
  'connection',
  'content-length',
  'expect',
  'host',
  'http2-settings',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

/** The request's body, or undefined once it passes `limit` bytes. Rejects when the client hangs up. */
export function readBody(incoming: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else resolve(undefined);
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}

export async function writeReply(outgoing: ServerResponse, { status, headers, body }: Reply): Promise<void> {
  outgoing.statusCode = status;
  for (const [name, value] of Object.entries(headers)) {
    if (!HOP_BY_HOP.has(name)) outgoing.setHeader(name, name === 'set-cookie' ? value.split('\n') : value);
  }
  // The reply to HEAD has no body from which its length could be worked out.
  const length = outgoing.req.method === 'HEAD' ? headers['content-length'] : undefined;
  if (length) outgoing.setHeader('content-length', length);
  if (Buffer.isBuffer(body)) return void outgoing.end(body);
  outgoing.flushHeaders();
  await pipeline(Readable.fromWeb(body), outgoing);
}

function headersOf(incoming: IncomingMessage): HeaderMap {
  const kept = Object.entries(incoming.headers).filter(([name]) => !HOP_BY_HOP.has(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

/** Answers a request to one of our servers. Rejects on a network error: the caller then drops the connection. */
export async function relay(
  { incoming, url, body }: { incoming: IncomingMessage; url: string; body: Buffer },
  outgoing: ServerResponse,
  respond: Responder,
): Promise<void> {
  const hungUp = new AbortController();
  outgoing.once('close', () => outgoing.writableFinished || hungUp.abort());
  const request = { method: incoming.method ?? 'GET', url: new URL(url).href, headers: headersOf(incoming), body };
  await writeReply(outgoing, await respond(request, { signal: hungUp.signal }));
}
