import { ClientRequest } from 'node:http';
import { getRawRequest } from '@mswjs/interceptors';
import { ClientRequestInterceptor } from '@mswjs/interceptors/ClientRequest';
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

/**
 * `node:http` and `node:https`, and so axios, got and node-fetch. This is the interceptor under MSW's `setupServer`,
 * used without it so that no header or file ending lets a request pass through.
 */
export const interceptNodeHttp: Interceptor = (contextOf) => {
  const interceptor = new ClientRequestInterceptor();
  interceptor.apply();
  interceptor.on('request', async ({ request, controller }) => {
    const context = contextOf();
    if (!context) return;
    const signal = hangUpSignal(request);
    const answered = readRequest(request).then((read) => answer(read, context.respond, signal));
    context.track(answered);
    await answered.then(
      (response) => controller.respondWith(response),
      (error: Error) => controller.errorWith(error),
    );
  });
  return () => interceptor.dispose();
};
