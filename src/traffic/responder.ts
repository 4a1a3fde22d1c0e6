import { type HeaderMap, type HttpRequest, type HttpResponse, jsonResponse } from '../domain/http.ts';
import type { StdioPeer } from './mcp/message.ts';

/** A response on its way to a client; a live stream is relayed as it arrives. */
export interface Reply {
  status: number;
  headers: HeaderMap;
  body: Buffer | ReadableStream<Uint8Array>;
}

export interface RespondOptions {
  /** Fires when the client gives up. */
  signal?: AbortSignal;
  /** Called in place of the network, for a search function that is not HTTP. */
  live?: (signal: AbortSignal) => Promise<HttpResponse>;
  /** Calls the same function as a recorded request of it did. */
  resend?: (recorded: HttpRequest, signal: AbortSignal) => Promise<HttpResponse>;
  /** The server that an MCP client wrote this request to. */
  stdio?: StdioPeer;
}

/** Answers every request that it is given. It rejects only to reproduce a network error. */
export type Responder = (request: HttpRequest, options?: RespondOptions) => Promise<Reply>;

/**
 * Our refusal, in a shape that search and model SDKs quote in their errors. A network error would hide the message,
 * and anything that SDKs retry would cost three tries.
 */
export function refusal(message: string, status = 424): HttpResponse {
  const text = `samefacts: ${message}`;
  const response = jsonResponse({ error: { type: 'samefacts', message: text }, detail: { error: text } }, status);
  return { ...response, headers: { ...response.headers, 'x-should-retry': 'false' } };
}
