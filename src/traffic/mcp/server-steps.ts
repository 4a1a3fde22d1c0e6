import { fieldsOf, textOf } from '../../providers/fields.ts';
import { isSearchCall, toolOf } from '../../providers/mcp/mcp.ts';
import type { McpMessage } from './message.ts';

/** Names decide, and not a tool's annotations: most tools have none, and a client need not ask for them. */
const CHANGES_STATE = new RegExp(
  [
    '\\b(navigate|goto|go|visit|open|click|type|fill|press|select|scroll|hover|drag|tabs?|next|up|down|login|switch',
    'write|edit|create|add|set|update|delete|remove|insert|move|save|store|remember|upload|load|start|reset',
    'execute|exec|run|eval|evaluate|shell|bash|repl)\\b',
  ].join('|'),
);

const wordsOf = (name: string): string => name.replace(/([a-z])([A-Z])|_/g, '$1 $2').toLowerCase();

/** A search, or a call that names its page, means the same whatever came before it. */
function standsAlone(message: McpMessage): boolean {
  const { url } = fieldsOf(message.params?.arguments);
  return isSearchCall(message) || /^https?:\/\//.test(textOf(url) ?? '');
}

interface Step {
  params: McpMessage['params'];
  /** Asks the real server, at most once. */
  send(signal: AbortSignal): Promise<McpMessage>;
}

export interface PlacedCall {
  /** The earlier calls that its answer may depend on. They are part of its identity. */
  after: McpMessage['params'][];
  /** Asks the real server, which first gets the calls that the recording answered in its place. */
  send: Step['send'];
  /** Whether another trial has changed the state that this call would read. */
  isShared(): boolean;
}

/** The trials that have changed each real server. */
const changers = new WeakMap<object, Set<ServerSteps>>();

function changersOf(server: object): Set<ServerSteps> {
  const trials = changers.get(server) ?? new Set();
  changers.set(server, trials);
  return trials;
}

/** One trial's calls that change what an MCP server holds, such as a browser's page or an interpreter's variables. */
export class ServerSteps {
  readonly #steps: Step[] = [];

  /** `server` stands for the real one's process or session. */
  place(message: McpMessage, server: () => object, ask: Step['send']): PlacedCall {
    const isStep = !isSearchCall(message) && CHANGES_STATE.test(wordsOf(toolOf(message)));
    const dependsOnSteps = !standsAlone(message);
    const earlier = isStep || dependsOnSteps ? [...this.#steps] : [];
    let sent: Promise<McpMessage> | undefined;
    const sendOnce: Step['send'] = (signal) => {
      if (isStep) changersOf(server()).add(this);
      sent ??= ask(signal);
      return sent;
    };
    const { _meta, ...params } = message.params ?? {};
    if (isStep) this.#steps.push({ params, send: sendOnce });
    const after = dependsOnSteps ? earlier.map((step) => step.params) : [];
    return {
      after,
      isShared: () => after.length > 0 && [...changersOf(server())].some((trial) => trial !== this),
      async send(signal) {
        for (const step of earlier) await step.send(signal).catch(() => {});
        return sendOnce(signal);
      },
    };
  }
}
