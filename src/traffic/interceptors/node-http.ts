import { ClientRequest } from 'node:http';
import { getRawRequest } from '@mswjs/interceptors';
import { ClientRequestInterceptor } from '@mswjs/interceptors/ClientRequest';
import { getClientRequestBodyStream } from '@mswjs/interceptors/utils/node';
import type { HttpRequest } from '../../domain/http.ts';
import { answer } from '../handler.ts';
import { readRequest } from '../web-messages.ts';
import type { Interceptor } from './interceptor.ts';

const RealClientRequest = ClientRequest;

/** The interceptor's Request does not know when its client hangs up. */
function hangUpSignal(request: Request): AbortSignal {
  const hangUp = new AbortController();
  const client = getRawRequest(request);
  if (client instanceof RealClientRequest) client.once('close', () => hangUp.abort());
  return hangUp.signal;
}

/** A WebSocket or a tunnel is a socket, which the socket guard judges. An offer of HTTP/2 may simply be declined. */
function takesOverSocket({ method, headers }: Request): boolean {
  return method === 'CONNECT' || (headers.get('upgrade') ?? 'h2c') !== 'h2c';
}

function readClientRequest(request: Request): Promise<HttpRequest> {
  const { method, url, headers, body } = request;
  const client = getRawRequest(request);
  if (!(client instanceof RealClientRequest)) return readRequest(request);
  // Such a client holds its body back until it is told to go on.
  if (headers.get('expect')?.toLowerCase() === '100-continue') setImmediate(() => client.emit('continue'));
  // A Request drops the body of a GET, which is where Elasticsearch has the query.
  const hasBody = headers.has('content-length') || headers.has('transfer-encoding');
  return readRequest({ method, url, headers, body: body ?? (hasBody ? getClientRequestBodyStream(request) : null) });
}

/** The interceptor ends a body by closing the connection, so a client that asked to keep it open would wait for ever. */
function framed(response: Response, { headers }: Request): Response {
  if (headers.get('connection')?.toLowerCase() !== 'close' && response.body)
    response.headers.set('transfer-encoding', 'chunked');
  return response;
}

/**
 * `node:http` and `node:https`, and so axios, got and node-fetch. This is the interceptor under MSW's `setupServer`,
 * used without it so that no header or file ending lets a request pass through.
 */
export const interceptNodeHttp: Interceptor = (contextOf) => {
  const interceptor = new ClientRequestInterceptor();
  interceptor.apply();
  interceptor.on('request', async ({ request, controller }) => {
    const context = contextOf();
    if (!context || takesOverSocket(request)) return;
    const signal = hangUpSignal(request);
    const answered = readClientRequest(request).then((read) => answer(read, context.respond, signal));
    context.track(answered);
    await answered.then(
      (response) => controller.respondWith(framed(response, request)),
      (error: Error) => controller.errorWith(error),
    );
  });
  return () => interceptor.dispose();
};
