import type { Message } from '../../domain/conversation.ts';
import { isRecord } from '../../domain/json.ts';
import { fieldsOf, recordsOf } from '../fields.ts';
import { type ConversationReader, joined, said, toolCall, toolResult } from './reader.ts';
import { roleOf } from './typed-content.ts';

/** The API takes every name in camel case and in snake case. */
function fromPart(role: string, part: unknown): Message[] {
  if (!isRecord(part)) return said(role, part);
  const [call] = recordsOf([part.functionCall, part.function_call]);
  if (call) return [toolCall(call.name, call.args, call.id)];
  const [result] = recordsOf([part.functionResponse, part.function_response]);
  if (result) return [toolResult(result.name, said('tool', result.response), result.id)];
  if (!('text' in part)) return said(role, part, 'other');
  return said(role, part.text, part.thought ? 'thinking' : 'text');
}

function fromContent(role: string, content: unknown): Message[] {
  return [isRecord(content) ? content.parts : content].flat().flatMap((part) => fromPart(role, part));
}

export const gemini: ConversationReader = {
  fields: ['systemInstruction', 'system_instruction', 'contents', 'content'],
  messages: (body) => [
    ...fromContent('system', body.systemInstruction ?? body.system_instruction),
    ...[body.contents, body.content].flat().flatMap((content) => fromContent(roleOf(fieldsOf(content).role), content)),
  ],
  reply(events) {
    const chunks = events.flatMap(({ candidates }) => recordsOf(candidates));
    const indexes = [...new Set(chunks.map(({ index }) => index ?? 0))];
    return indexes.flatMap((index, place) => {
      const own = chunks.filter((chunk) => (chunk.index ?? 0) === index);
      const messages = joined(own.flatMap(({ content }) => fromContent('assistant', content)));
      return messages.map((message) => (indexes.length > 1 ? { name: `choice ${place}`, ...message } : message));
    });
  },
};
