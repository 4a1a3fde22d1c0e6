import { type HttpResponse, jsonOf, jsonResponse } from '../../domain/http.ts';
import { tryParseJson } from '../../domain/json.ts';
import { complaintIn, failureOf } from '../../providers/complaint.ts';
import { type Fields, fieldsOf, recordsOf, textOf } from '../../providers/fields.ts';
import { HttpRefusal } from './http-server.ts';
import { failed, type McpMessage, NO_SUCH_METHOD } from './message.ts';

/** No such method, bad arguments, no such resource: asking again would not help. */
const LASTING_CODES = [-32601, -32602, -32002];
const LASTING_WORDS = /\b(404|410)\b|not found|no such|robots\.txt|invalid (argument|param)|validation error/i;

/** What is missing is the server's own, which the user can put right. */
const SET_UP_WORDS = /api.?key|credential|token|environment variable|(command|module|executable|browser) not found/i;
/** Many tools catch an exception, and return its message as if it were their result. */
const CAUGHT =
  /^\W*(\w+ ){0,2}\w*(error|exception)(:| (occurred|while|during|\w+ing)\b)|^\W*((\w+ ){1,2}failed:|failed to \w+)/i;
const LONGEST_CAUGHT = 600;

function failureIn({ isError, content }: Fields): string | undefined {
  const blocks = recordsOf(content);
  const text = textOf(blocks[0]?.text);
  if (isError === true) return text ?? 'The tool failed.';
  if (text === undefined || blocks.length > 1 || text.length > LONGEST_CAUGHT) return undefined;
  const json = tryParseJson(text);
  return json === undefined && CAUGHT.test(text) ? text : complaintIn(json);
}

function responseOf({ result, error }: McpMessage, isProbe: boolean): HttpResponse {
  if (!result) {
    const lasts = error && (LASTING_CODES.includes(error.code) || (isProbe && error.code !== failed('').error?.code));
    return jsonResponse(error ? { error } : failed('The server gave no result.'), lasts ? 200 : 500);
  }
  const message = failureIn(result);
  if (message === undefined) return jsonResponse({ result });
  const lasts = LASTING_WORDS.test(message) && !SET_UP_WORDS.test(message);
  return jsonResponse({ result, ...failed(message) }, lasts ? 200 : 500);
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
