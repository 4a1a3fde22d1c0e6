import type { Conversation, Message } from '../domain/conversation.ts';
import { canonicalJson, tryParseJson } from '../domain/json.ts';

/** A model call in its trial, where each call usually sends the whole conversation so far once more. */
export interface ModelCallRecord extends Conversation {
  /** Counts from 1. */
  call: number;
  /** Its first `messages` were sent to, or said by, an earlier call. */
  repeats: { call: number; messages: number } | null;
}

interface Branch {
  /** The last call that came this way. */
  call: number;
  next: Map<string, Branch>;
}

/** A client sends a reply back trimmed, and a tool's arguments spaced in its own way. */
function identityOf({ role, type, name, text }: Message): string {
  const content = type === 'tool-call' ? canonicalJson(tryParseJson(text) ?? text) : text;
  return `${role} ${type} ${name ?? ''} ${role === 'assistant' ? content.trim() : content}`;
}

/** Gives a function that numbers a trial's calls, in the order made, and finds what each repeats. */
export function callNumberer(): (conversation: Conversation) => ModelCallRecord {
  const root: Branch = { call: 0, next: new Map() };
  let call = 0;
  return (conversation) => {
    const { messages, reply } = conversation;
    let [branch, repeats]: [Branch, ModelCallRecord['repeats']] = [root, null];
    call++;
    for (const [place, message] of [...messages, ...reply].entries()) {
      // Some clients send the model's thinking back, and some do not.
      if (message.type === 'thinking') continue;
      const identity = identityOf(message);
      const known = branch.next.get(identity);
      if (known && place < messages.length) repeats = { call: known.call, messages: place + 1 };
      const next = known ?? { call, next: new Map() };
      branch.next.set(identity, next);
      next.call = call;
      branch = next;
    }
    return { call, repeats, ...conversation };
  };
}
