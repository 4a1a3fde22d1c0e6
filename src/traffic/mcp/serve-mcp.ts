import { messageOf } from '../../domain/errors.ts';
import { stringifyExact, tryParseExact } from '../../domain/exact-json.ts';
import { type HeaderMap, type HttpRequest, type HttpResponse, jsonResponse, NO_BODY } from '../../domain/http.ts';
import type { Search } from '../../domain/provider.ts';
import type { Problem } from '../../domain/trial.ts';
import { fieldsOf, textOf } from '../../providers/fields.ts';
import { toolOf } from '../../providers/mcp/mcp.ts';
import { type ServedItem, writeToolResult } from '../../providers/mcp/tool-result.ts';
import type { QuestionTraffic } from '../gateway/question-traffic.ts';
import type { Reply, Responder, RespondOptions } from '../responder.ts';
import type { StartupTraffic } from '../startup-traffic.ts';
import { type Connection, overHttp, overStdio } from './connection.ts';
import { endSession, newSessionId } from './http-sessions.ts';
import { liveResponse } from './live-response.ts';
import { failed, type McpMessage, NO_SUCH_METHOD, SESSION_HEADER } from './message.ts';
import { ServerSteps } from './server-steps.ts';
import { toolExample } from './tool-example.ts';

/** Whoever an MCP request is made under: a trial, or no trial at all. */
export interface McpCaller {
  startup: StartupTraffic;
  /** Serves a tool call or a resource, as evidence. */
  respond: Responder;
  report(problem: Problem): void;
  question?: QuestionTraffic;
  /** By the server's address. */
  steps?: Map<string, ServerSteps>;
}

/** A client asks these once, under whichever trial comes first or under none, so they belong to no question. */
const ABOUT_THE_SERVER = /^(initialize|server\/discover|(tools|prompts|resources(\/templates)?)\/list)$/;

const GREETING = /^(initialize|tools\/list)$/;
const GREETING_MS = 60_000;

/** A frozen server has no log to send and no news to give. */
const OUR_ANSWERS: Record<string, McpMessage> = {
  ping: { result: {} },
  'logging/setLevel': { result: {} },
  'resources/subscribe': { result: {} },
  'resources/unsubscribe': { result: {} },
  'subscriptions/listen': { error: NO_SUCH_METHOD },
};

const SHARED_SERVER =
  'Several trials changed the state of one MCP server, so this call was refused. Set `isolate: true` in the scenario, or connect in each trial, and run `samefacts record` again.';

const empty = (status: number): Reply => ({ status, headers: {}, body: NO_BODY });

/** The request as it is recorded: without its id, its session, or what the client says about itself. */
function recordedRequest(
  url: string,
  headers: HeaderMap,
  { method, params }: McpMessage,
  after: unknown[] = [],
): HttpRequest {
  const { _meta, ...asked } = method === 'initialize' ? {} : (params ?? {});
  const { [SESSION_HEADER]: _, ...kept } = headers;
  const body = stringifyExact({ method, params: asked, ...(after.length > 0 && { after }) });
  return { method: 'POST', url, headers: kept, body: Buffer.from(body) };
}

function answerIn({ status, body }: Reply, caller: McpCaller, url: string, message: McpMessage): McpMessage {
  const { result, error, documents, lookup } = fieldsOf(
    Buffer.isBuffer(body) ? tryParseExact(body.toString()) : undefined,
  );
  if (result) return { result: fieldsOf(result) };
  if (status !== 200 || !documents) {
    const said = fieldsOf(error);
    return typeof said.code === 'number' ? ({ error } as McpMessage) : failed(textOf(said.message) ?? `HTTP ${status}`);
  }
  const example = caller.question && toolExample(caller.question, url, toolOf(message));
  if (example) return { result: writeToolResult(documents as ServedItem[], (lookup as Search).query, example) };
  const miss = `The MCP tool "${toolOf(message)}" was never recorded, so the pool cannot answer in its shape. Record a configuration that calls it.`;
  caller.report({ kind: 'miss', message: miss });
  return failed(`samefacts: ${miss}`);
}

async function aboutTheServer(
  message: McpMessage,
  { url, headers, isStdio, ask }: Connection,
  { startup, report }: McpCaller,
): Promise<Reply> {
  const { method = '' } = message;
  const live = (stop: AbortSignal): Promise<HttpResponse> => liveResponse(ask(message, stop), message);
  let miss: Problem | undefined;
  const reply = await startup.respond(recordedRequest(url, headers, message), { live }, (problem) => (miss = problem));
  // A client that gets no answer to its probe falls back on `initialize`.
  if (!miss || method === 'server/discover') return reply;
  const mayStart = isStdio && GREETING.test(method) && (await startup.mayLackGreetings());
  const own = mayStart ? await live(AbortSignal.timeout(GREETING_MS)) : undefined;
  if (own?.status === 200) return own;
  report(miss);
  return reply;
}

/** A tool call, a resource or a prompt, as evidence. */
function asEvidence(
  message: McpMessage,
  { url, headers, server, ask }: Connection,
  signal: AbortSignal | undefined,
  caller: McpCaller,
): Promise<Reply> {
  const steps = caller.steps?.get(url) ?? new ServerSteps();
  caller.steps?.set(url, steps);
  const call = steps.place(message, server, (stop) => ask(message, stop));
  const live = async (stop: AbortSignal): Promise<HttpResponse> => {
    if (!call.isShared()) return liveResponse(call.send(stop), message);
    caller.report({ kind: 'shared-state', message: SHARED_SERVER });
    return jsonResponse(failed(`samefacts: ${SHARED_SERVER}`), 500);
  };
  const resend = ({ body }: HttpRequest, stop: AbortSignal): Promise<HttpResponse> => {
    const { params } = fieldsOf(tryParseExact(body.toString()));
    return liveResponse(ask({ ...message, params: { ...message.params, ...fieldsOf(params) } }, stop), message);
  };
  return caller.respond(recordedRequest(url, headers, message, call.after), { signal, live, resend });
}

/**
 * Plays an MCP server, over either transport. Each client has a session with us, and we have our own with the real
 * server when something must go live, so no id or session reaches the recording.
 */
export async function serveMcp(
  request: HttpRequest,
  { signal, stdio }: RespondOptions,
  caller: McpCaller,
): Promise<Reply> {
  const { startup } = caller;
  if (request.method === 'DELETE') return endSession(startup.client, request).then(() => empty(200));
  // The stream on which a server speaks unasked.
  if (request.method !== 'POST') return empty(405);
  const message: McpMessage = fieldsOf(tryParseExact(request.body.toString()));
  const { id, method } = message;
  if (method === undefined || id === undefined) return empty(202);

  const session = method === 'initialize' && !stdio ? newSessionId(message) : undefined;
  const answer = (fields: McpMessage): Reply => {
    const response = jsonResponse({ jsonrpc: '2.0', id, ...fields });
    return session ? { ...response, headers: { ...response.headers, [SESSION_HEADER]: session } } : response;
  };
  if (Object.hasOwn(OUR_ANSWERS, method)) return answer({ ...OUR_ANSWERS[method] });

  try {
    const connection = stdio ? overStdio(stdio, startup) : overHttp(request, session, startup);
    const reply = await (ABOUT_THE_SERVER.test(method)
      ? aboutTheServer(message, connection, caller)
      : asEvidence(message, connection, signal, caller));
    // The client may know how to sign in.
    if (!stdio && 'www-authenticate' in reply.headers) return reply;
    return answer(answerIn(reply, caller, connection.url, message));
  } catch (error) {
    return answer(failed(messageOf(error)));
  }
}
