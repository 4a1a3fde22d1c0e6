import { messageOf } from '../../domain/errors.ts';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../domain/http.ts';
import { Observation } from './observation.ts';

interface AsHttp<Result> {
  request(): HttpRequest;
  response(result: Result): HttpResponse;
}

/** Calls a function that stands for a request. Its result or error reaches the caller as it is. */
export async function observeCall<Result>(call: () => Result | Promise<Result>, as: AsHttp<Result>): Promise<Result> {
  const observation = Observation.current();
  const request = observation?.attempt(as.request);
  const exchange = request && observation?.begin(() => request);
  if (!exchange) return call();
  const finish = (respond: () => HttpResponse): void => {
    observation?.attempt(() => {
      const { status, headers, body } = respond();
      exchange.answer(status, headers);
      exchange.add('received', body);
    });
    exchange.end();
  };
  exchange.add('sent', request.body);
  try {
    const result = await Observation.outside(call);
    finish(() => as.response(result));
    return result;
  } catch (thrown) {
    finish(() => jsonResponse({ error: messageOf(thrown) }, 500));
    throw thrown;
  }
}
