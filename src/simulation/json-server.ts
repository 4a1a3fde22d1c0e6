import { createServer } from 'node:http';
import { messageOf } from '../domain/errors.ts';
import { tryParseJson } from '../domain/json.ts';
import { LOOPBACK, listen, stopListening } from '../traffic/listen.ts';

export interface Service {
  /** Where it really listens: a random port on loopback. */
  readonly origin: string;
  /** How many requests have arrived. */
  readonly requests: number;
  stop(): Promise<void>;
}

/** Serves one JSON endpoint. It never keeps the process alive, so a scenario that starts one need not stop it. */
export async function serveJson(path: string, answer: (body: unknown) => unknown): Promise<Service> {
  const reply = async (url: string, body: string): Promise<[status: number, value: unknown]> => {
    try {
      if (!url.split('?')[0]?.endsWith(path)) return [404, { error: { message: `only ${path} is simulated` } }];
      return [200, await answer(tryParseJson(body))];
    } catch (error) {
      return [400, { error: { message: messageOf(error) } }];
    }
  };
  const server = createServer((request, response) => {
    service.requests++;
    const chunks: Buffer[] = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', async () => {
      const [status, value] = await reply(request.url ?? '', Buffer.concat(chunks).toString());
      response.statusCode = status;
      response.sendDate = false;
      response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    });
  });
  // An idle connection closed just as a client reuses it would fail a trial for no reason.
  server.keepAliveTimeout = 0;
  // A scenario never stops its servers, so they must not keep the process alive.
  server.on('connection', (socket) => socket.unref());
  const port = await listen(server);
  server.unref();
  const service = { origin: `http://${LOOPBACK}:${port}`, requests: 0, stop: () => stopListening(server) };
  return service;
}
