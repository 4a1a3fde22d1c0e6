import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { InputError, messageOf } from '../../domain/errors.ts';
import { type HeaderMap, jsonResponse } from '../../domain/http.ts';
import { megabytes } from '../../domain/limits.ts';
import { suggest } from '../../domain/suggest.ts';
import { isForeign, LOOPBACK, listenOnChosenPort, stopListening } from '../listen.ts';
import { readBody, relay, writeReply } from '../relay.ts';
import { refusal } from '../responder.ts';
import type { FrozenRecording } from './frozen-recording.ts';
import { refusalIn } from './refusal-in.ts';

const BOUNDS = { bodyBytes: 1024 * 1024, connections: 512, milliseconds: 30_000 };

/** What `GET /` answers. It holds no outcome. */
export interface ServedIndex {
  schemaVersion: 1;
  url: string;
  mode: string;
  providers: string[];
  questions: { id: string; text: string; asOf: string | null; baseUrls: Record<string, string> }[];
}

export interface EvidenceServer {
  index: ServedIndex;
  close(): Promise<void>;
}

const baseUrl = (origin: string, ...names: string[]): string => [origin, ...names.map(encodeURIComponent)].join('/');

function indexOf({ questions, sources, settings }: FrozenRecording, url: string): ServedIndex {
  const providers = sources.recordedProviders();
  const listed = [...questions.values()].map(({ id, text, asOf = null }) => {
    return { id, text, asOf, baseUrls: Object.fromEntries(providers.map((name) => [name, baseUrl(url, id, name)])) };
  });
  return { schemaVersion: 1, url, mode: settings.mode, providers, questions: listed };
}

/** The question, and the URL that its recording knows, for `/<question>/<provider or host>/<path>`. */
function route(frozen: FrozenRecording, target: string): { id: string; url: string } {
  const [, question, name, path = '/', query = ''] = /^\/([^/?]+)\/([^/?]+)(\/[^?]*)?(\?.*)?$/.exec(target) ?? [];
  if (!question || !name) throw new InputError('Ask for /<question>/<provider>/<path>. GET / lists the base URLs.');
  const { id } = frozen.question(decodeURIComponent(question));
  const wasAsked = (address: string): boolean =>
    frozen.recording.exchanges.evidenceOf(id).some(({ url }) => url.startsWith(address));
  const address = frozen.sources.locate(decodeURIComponent(name), path, wasAsked);
  if (address) return { id, url: address + query };
  throw new InputError(
    `"${name}" is no provider and no recorded host. ${suggest(name, frozen.sources.providerNames())}`,
  );
}

/** A recorded redirect must not send the client to the live site, nor a recorded page act as ours in a browser. */
function sandboxedHeaders({ 'set-cookie': _, ...headers }: HeaderMap, id: string, url: string): HeaderMap {
  const { location } = headers;
  if (location !== undefined && URL.canParse(location, url)) {
    const { host, pathname, search } = new URL(location, url);
    headers.location = baseUrl('', id, host) + pathname + search;
  }
  return { ...headers, 'content-security-policy': "sandbox; default-src 'none'", 'cache-control': 'no-store' };
}

/** Serves a recording's evidence on loopback. Each request stands alone, so asking twice gives the same answer. */
export async function startEvidenceServer(
  frozen: FrozenRecording,
  { port, onMiss }: { port: number; onMiss(message: string): void },
): Promise<EvidenceServer> {
  async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    if (isForeign(incoming)) {
      return writeReply(outgoing, refusal(`this server answers only programs on this machine, at ${index.url}.`, 403));
    }
    if (incoming.url === '/') return writeReply(outgoing, jsonResponse(index));
    if (incoming.url === '/favicon.ico') return writeReply(outgoing, refusal('there is no icon.', 404));
    const body = await readBody(incoming, BOUNDS.bodyBytes);
    if (!body) {
      const message = `A request is over the limit of ${megabytes(BOUNDS.bodyBytes)}.`;
      onMiss(message);
      return writeReply(outgoing, refusal(message, 413));
    }
    const { id, url } = route(frozen, incoming.url ?? '');
    const { traffic } = frozen.trial(id);
    await relay({ incoming, url, body }, outgoing, async (request, options) => {
      const reply = await traffic.respond(request, options);
      const refused = refusalIn(reply);
      if (refused) onMiss(`Question "${id}": ${refused}`);
      const served = traffic.log.requests[0]?.served ?? 'refused';
      return { ...reply, headers: { ...sandboxedHeaders(reply.headers, id, url), 'x-samefacts-served': served } };
    });
  }

  const timeouts = { requestTimeout: BOUNDS.milliseconds, headersTimeout: BOUNDS.milliseconds };
  const server = createServer(timeouts, (incoming, outgoing) => {
    serve(incoming, outgoing).catch((error: unknown) => {
      if (outgoing.headersSent || incoming.errored) return void outgoing.destroy();
      onMiss(messageOf(error));
      const isUnknownPath = error instanceof InputError || error instanceof URIError;
      return writeReply(outgoing, refusal(messageOf(error), isUnknownPath ? 404 : 500));
    });
  });
  server.maxConnections = BOUNDS.connections;
  const bound = await listenOnChosenPort(server, port);
  const index = indexOf(frozen, `http://${LOOPBACK}:${bound}`);
  return { index, close: () => stopListening(server) };
}
