import { type HttpResponse, jsonOf, jsonResponse } from '../../domain/http.ts';
import { failureOf } from '../../providers/complaint.ts';
import { fieldsOf, recordsOf, textOf } from '../../providers/fields.ts';
import { HttpRefusal } from './http-server.ts';
import { failed, type McpMessage, NO_SUCH_METHOD } from './message.ts';

/** No such method, bad arguments, no such resource: asking again would not help. */
const LASTING_CODES = [-32601, -32602, -32002];
const LASTING_WORDS = /\b(404|410)\b|not found|no such|robots\.txt|invalid (argument|param)|validation error/i;

function responseOf({ result, error }: McpMessage, isProbe: boolean): HttpResponse {
  if (!result) {
    const lasts = error && (LASTING_CODES.includes(error.code) || (isProbe && error.code !== failed('').error?.code));
    return jsonResponse(error ? { error } : failed('The server gave no result.'), lasts ? 200 : 500);
  }
  if (result.isError !== true) return jsonResponse({ result });
  const message = textOf(recordsOf(result.content)[0]?.text) ?? 'The tool failed.';
  return jsonResponse({ result, ...failed(message) }, LASTING_WORDS.test(message) ? 200 : 500);
}

/** A server's answer as the response that is recorded. Its status says whether it is frozen, or tried again. */
export async function liveResponse(answer: Promise<McpMessage>, { method }: McpMessage): Promise<HttpResponse> {
  // A client asks this to learn whether the server is an older one, which then refuses in its own way.
  const isProbe = method === 'server/discover';
  try {
    return responseOf(await answer, isProbe);
  } catch (error) {
    if (!(error instanceof HttpRefusal)) throw error;
    const { status, body } = error.response;
    if ([401, 403].includes(status)) return error.response;
    const json = jsonOf(body);
    const said = fieldsOf(fieldsOf(json).error);
    if (isProbe && [400, 404, 405].includes(status)) return jsonResponse({ error: said.code ? said : NO_SUCH_METHOD });
    return jsonResponse(failed(failureOf(error.response, json) ?? error.message), 500);
  }
}
