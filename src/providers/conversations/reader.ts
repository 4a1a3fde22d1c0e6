import type { Message } from '../../domain/conversation.ts';
import { sha256 } from '../../domain/hash.ts';
import { type Fields, textOf } from '../fields.ts';

/** How one model API spells a conversation. Every function takes whatever the wire held, and never throws. */
export interface ConversationReader {
  /** The request's fields that `messages` reads. The others are its settings. */
  fields: string[];
  messages(body: Fields): Message[];
  /** A plain reply is a stream of one event. */
  reply(events: Fields[]): Message[];
}

/** An image or a signature in base64 says nothing to a reader. */
const ENCODED = /^(data:[^,]{0,100},)?[\w+/=-]{400,}$/;

/** Text as it is, and anything else as JSON. */
export function spelled(value: unknown): string {
  if (typeof value === 'string') return value;
  const shorten = (_: string, inner: unknown): unknown =>
    typeof inner === 'string' && ENCODED.test(inner)
      ? `[${inner.length} characters of encoded data, ${sha256(inner).slice(0, 8)}]`
      : inner;
  return JSON.stringify(value, shorten) ?? '';
}

export function said(role: string, text: unknown, type: Message['type'] = 'text'): Message[] {
  return text == null || text === '' ? [] : [{ role, type, text: spelled(text) }];
}

function named(name: unknown, id: unknown): Pick<Message, 'name' | 'id'> {
  return { ...(textOf(name) && { name: textOf(name) }), ...(textOf(id) && { id: textOf(id) }) };
}

export function toolCall(name: unknown, input: unknown, id?: unknown): Message {
  return { role: 'assistant', type: 'tool-call', text: spelled(input), ...named(name, id) };
}

export function toolResult(name: unknown, content: Message[], id?: unknown): Message {
  return { role: 'tool', type: 'tool-result', text: content.map(({ text }) => text).join('\n'), ...named(name, id) };
}

/** A stream's pieces of text, put together again. */
export function joined(pieces: Message[]): Message[] {
  const whole: Message[] = [];
  for (const piece of pieces) {
    const last = whole.at(-1);
    if (last?.type === piece.type && (piece.type === 'text' || piece.type === 'thinking')) last.text += piece.text;
    else whole.push({ ...piece });
  }
  return whole;
}
