import { type HttpRequest, jsonOf } from '../../domain/http.ts';
import { isRecord } from '../../domain/json.ts';
import { MCP_HOST } from '../../providers/mcp/mcp.ts';

/** JSON-RPC: a request has a method and an id, a notification only a method, and an answer only an id. */
export interface McpMessage {
  jsonrpc?: '2.0';
  id?: string | number | undefined;
  method?: string | undefined;
  params?: Record<string, unknown> | undefined;
  result?: Record<string, unknown> | undefined;
  error?: { code: number; message: string } | undefined;
}

/** How a client starts a stdio server. */
export interface Launch {
  command: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The client's own, to tell what it chose for this server from what it only passed on. */
  client: { cwd: string; env: NodeJS.ProcessEnv };
}

/** A stdio server, as one client has it. */
export interface StdioPeer {
  launch: Launch;
  /** Keeps the client's `initialize`, for a server that has yet to start. */
  greet?(message: McpMessage): void;
  ask(message: McpMessage, signal: AbortSignal): Promise<McpMessage>;
}

export const MCP_ORIGIN = `https://${MCP_HOST}`;
export const SESSION_HEADER = 'mcp-session-id';
export const VERSION_HEADER = 'mcp-protocol-version';
export const NO_SUCH_METHOD = { code: -32601, message: 'Method not found' };

const JSON_RPC = Buffer.from('"jsonrpc"');
const MCP_METHOD = /^(tools|resources|prompts)\/|^server\/discover$/;

export const failed = (message: string): McpMessage => ({ error: { code: -32000, message } });

/** Whether an HTTP request is MCP. Nearly all are not, and are told so without being parsed. */
export function isMcp({ method, headers, body }: HttpRequest): boolean {
  if (SESSION_HEADER in headers || (method === 'POST' && VERSION_HEADER in headers)) return true;
  const message = method === 'POST' && body.includes(JSON_RPC) ? jsonOf(body) : undefined;
  if (!isRecord(message) || message.jsonrpc !== '2.0') return false;
  if (message.method === 'initialize') return isRecord(message.params) && 'protocolVersion' in message.params;
  return MCP_METHOD.test(String(message.method));
}

/** What we tell a server that asks its client for something. No client would be there to answer in a replay. */
export function answerToServer({ id, method }: McpMessage): McpMessage {
  return { jsonrpc: '2.0', id, ...(method === 'ping' ? { result: {} } : { error: NO_SUCH_METHOD }) };
}
