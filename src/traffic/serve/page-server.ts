import { createServer, type IncomingMessage } from 'node:http';
import { InputError, messageOf } from '../../domain/errors.ts';
import { isForeign, LOOPBACK, listenOnChosenPort, stopListening } from '../listen.ts';

export interface PageReply {
  type: string;
  body: string;
  status?: number;
}

/** No other site may frame a page of ours, or load a reply as a script or a picture. */
const HEADERS = {
  allow: 'GET, HEAD',
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const refused = (status: number, body: string): PageReply => ({ status, type: 'text/plain', body });

/** A read-only server on loopback. `answer` gives undefined for an address that it does not know. */
export async function startPageServer(
  answer: (url: URL) => Promise<PageReply | undefined>,
  port: number,
): Promise<{ url: string; close(): Promise<void> }> {
  async function replyTo(incoming: IncomingMessage): Promise<PageReply> {
    if (isForeign(incoming)) return refused(403, `This server answers only its own page. Open ${url} directly.`);
    if (incoming.method !== 'GET' && incoming.method !== 'HEAD') return refused(405, 'This server is read-only.');
    const reply = URL.canParse(incoming.url ?? '', url) ? await answer(new URL(incoming.url ?? '', url)) : undefined;
    return reply ?? refused(404, `There is nothing at this address. The page is at ${url}.`);
  }

  const server = createServer((incoming, outgoing) => {
    void replyTo(incoming)
      .catch((error: unknown) => refused(error instanceof InputError ? 409 : 500, messageOf(error)))
      .then(({ status = 200, type, body }) => {
        outgoing.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
      });
  });
  const url = `http://${LOOPBACK}:${await listenOnChosenPort(server, port)}/`;
  return { url, close: () => stopListening(server) };
}
