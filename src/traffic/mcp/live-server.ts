import { unlessAborted } from '../unless-aborted.ts';
import type { McpMessage } from './message.ts';

/** Resolves to the answer, or to nothing for a notification. */
export type Send = (message: McpMessage, signal?: AbortSignal) => Promise<McpMessage>;

const UNSUPPORTED_VERSION = -32022;

/**
 * A real MCP server, greeted only once a request must go live. The client's own greeting may have been answered from
 * the recording long before.
 */
export class LiveServer {
  /** The client's `initialize`. The newest protocol has none. */
  greeting: McpMessage | undefined;
  #greeted: Promise<McpMessage> | undefined;
  #sent = 0;

  async ask(message: McpMessage, send: Send, signal: AbortSignal): Promise<McpMessage> {
    signal.throwIfAborted();
    if (this.greeting) {
      this.#greeted ??= this.#greet(this.greeting, send);
      const welcome = await unlessAborted(this.#greeted, signal);
      if (message.method === 'initialize' || !welcome.result) return welcome;
    }
    return unlessAborted(send(this.#numbered(message), signal), signal);
  }

  /** The server has gone, or has forgotten us. */
  reset(): void {
    this.#greeted = undefined;
  }

  #numbered(message: McpMessage): McpMessage {
    return { ...message, jsonrpc: '2.0', id: `samefacts-${++this.#sent}` };
  }

  async #greet(greeting: McpMessage, send: Send): Promise<McpMessage> {
    let welcome: McpMessage | undefined;
    try {
      welcome = await send(this.#numbered(greeting));
      // A slow server may have heard the client's probe after all. The client then takes up the newest protocol.
      if (welcome.error?.code === UNSUPPORTED_VERSION) this.greeting = undefined;
      if (welcome.result) await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
      return welcome;
    } finally {
      if (!welcome?.result) this.reset();
    }
  }
}
