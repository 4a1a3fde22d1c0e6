import { type ModelReply, type Reading, type ReplyFormat, readReply } from './read-reply.ts';
import type { Settings } from './settings.ts';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

export interface ChatRequest {
  model: string;
  system: string;
  messages: Message[];
  settings: Pick<Settings, 'temperature' | 'maxTokens' | 'request'>;
}

export type Chat = (request: ChatRequest) => Promise<ModelReply>;

export interface Conversation {
  /** Says `content`, and reads the reply. */
  ask<Value>(content: string, format: ReplyFormat<Value>): Promise<Reading<Value>>;
  /** The same, with one more try after an unusable reply; then it throws. */
  insist<Value>(content: string, format: ReplyFormat<Value>): Promise<Value>;
}

export function askAgain(fault: string): string {
  return `That could not be used: ${fault}. Reply with one short JSON object in the format given.`;
}

export function converse(chat: Chat, { model, system, settings }: Omit<ChatRequest, 'messages'>): Conversation {
  const messages: Message[] = [];

  async function ask<Value>(content: string, format: ReplyFormat<Value>): Promise<Reading<Value>> {
    messages.push({ role: 'user', content });
    const reply = await chat({ model, system, settings, messages: [...messages] });
    // Anthropic rejects a history that holds an empty message.
    messages.push({ role: 'assistant', content: reply.text.trim() || '(nothing)' });
    return readReply(reply, format);
  }

  async function insist<Value>(content: string, format: ReplyFormat<Value>): Promise<Value> {
    const first = await ask(content, format);
    const reading = 'value' in first ? first : await ask(askAgain(first.fault), format);
    if ('value' in reading) return reading.value;
    throw new Error(`${model} gave no usable reply in two tries: ${reading.fault}.`);
  }

  return { ask, insist };
}
