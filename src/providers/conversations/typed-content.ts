import type { Message } from '../../domain/conversation.ts';
import { isRecord } from '../../domain/json.ts';
import { type Fields, textOf } from '../fields.ts';
import { said, toolCall, toolResult } from './reader.ts';

const ROLES: Record<string, string> = { model: 'assistant', model_output: 'assistant', user_input: 'user' };

export function roleOf(role: unknown, otherwise = 'user'): string {
  const name = textOf(role) ?? otherwise;
  return Object.hasOwn(ROLES, name) ? (ROLES[name] as string) : name;
}

function thinkingIn(block: Fields): Message[] {
  const texts = typedContent('assistant', [block.thinking, block.summary, block.content, block.text].flat());
  return said('assistant', texts.map(({ text }) => text).join('\n\n'), 'thinking');
}

function fromBlock(role: string, block: Fields): Message[] {
  const type = textOf(block.type) ?? '';
  if (/^(redacted_)?(thinking|thought|reasoning)/.test(type) && type !== 'reasoning_text') return thinkingIn(block);
  if (/(tool_use|_call)$/.test(type)) {
    const { type: _, id, call_id, name, status, ...rest } = block;
    const input = block.input ?? block.arguments ?? block.action ?? rest;
    return [toolCall(name ?? type.replace(/_call$/, ''), input, call_id ?? id)];
  }
  if (/(_result|_call_output)$/.test(type) && type !== 'search_result' && type !== 'web_search_result') {
    const content = typedContent('tool', block.content ?? block.output ?? block.result);
    return [toolResult(block.name, content, block.tool_use_id ?? block.call_id)];
  }
  if (Object.hasOwn(ROLES, type)) return typedContent(roleOf(type), block.content);
  if ('role' in block) return typedContent(roleOf(block.role), block.content);
  const text = textOf(block.text ?? block.refusal);
  return text === undefined ? said(role, block, 'other') : said(role, text);
}

/** Text, or messages and blocks that each name their `type`, as OpenAI, Anthropic and Google's Interactions have them. */
export function typedContent(role: string, content: unknown): Message[] {
  return [content].flat().flatMap((block) => (isRecord(block) ? fromBlock(role, block) : said(role, block)));
}
