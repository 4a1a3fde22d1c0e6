import { fieldsOf, textOf } from '../../providers/fields.ts';
import { isSearchCall, toolOf } from '../../providers/mcp/mcp.ts';
import type { McpMessage } from './message.ts';

const anyOf = (words: string): RegExp => new RegExp(`\\b(${words.replaceAll(' ', '|')})\\b`);

// Names decide, and not a tool's annotations: most tools have none, and a client need not ask for them.
const STORES = anyOf('write edit create add set update delete remove insert move save store remember upload index');
const BROWSES = anyOf('navigate goto go visit open click type fill press select scroll hover drag tabs? next up down');
const RUNS = anyOf('execute exec run eval evaluate shell bash repl load start reset login switch');

const wordsOf = (name: string): string => name.replace(/([a-z])([A-Z])|_/g, '$1 $2').toLowerCase();

const isNamed = (message: McpMessage, pattern: RegExp): boolean => pattern.test(wordsOf(toolOf(message)));

/** A call that names its page means the same whatever came before it. So does a search, unless the trial stored something. */
function standsAlone(message: McpMessage, steps: Step[]): boolean {
  if (isSearchCall(message)) return !steps.some((step) => isNamed(step, STORES));
  return /^https?:\/\//.test(textOf(fieldsOf(message.params?.arguments).url) ?? '');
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
    const isStep = !isSearchCall(message) && [STORES, BROWSES, RUNS].some((words) => isNamed(message, words));
    const dependsOnSteps = !standsAlone(message, this.#steps);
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
