import type { Message } from '../../domain/conversation.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { type Fields, fieldsOf, recordsOf, textsOf } from '../fields.ts';
import { type ConversationReader, joined, said, spelled, toolCall, toolResult } from './reader.ts';
import { roleOf, typedContent } from './typed-content.ts';

function callsIn({ tool_calls, function_call }: Fields): Fields[] {
  const calls = recordsOf(tool_calls).map(({ function: named, custom, ...call }) => ({
    ...call,
    ...fieldsOf(named ?? custom),
  }));
  return [...calls, ...recordsOf([function_call])];
}

/** A stream gives a call's name once and its arguments in pieces. Some servers number no call, or all of them 0. */
function toolCalls(pieces: Fields[]): Message[] {
  const calls: Message[] = [];
  const open = new Map<unknown, Message>();
  for (const { index, id, name, input, arguments: given = input } of pieces) {
    const call = open.get(index);
    if (call && (id ? id === call.id : !name)) {
      call.text += spelled(given ?? '');
      continue;
    }
    const started = toolCall(name, given ?? '', id);
    open.set(index, started);
    calls.push(started);
  }
  return calls;
}

function wordsIn(role: string, message: Fields): Message[] {
  return [
    ...said(role, message.reasoning_content ?? message.reasoning ?? message.thinking, 'thinking'),
    ...typedContent(role, message.content),
    ...said(role, message.refusal),
    ...said(role, message.images && { images: message.images }, 'other'),
    ...said(role, message.audio, 'other'),
  ];
}

function fromMessage(message: Fields): Message[] {
  const role = roleOf(message.role);
  if (role !== 'tool' && role !== 'function') return [...wordsIn(role, message), ...toolCalls(callsIn(message))];
  return [toolResult(message.name ?? message.tool_name, typedContent(role, message.content), message.tool_call_id)];
}

function fromPieces(pieces: Fields[]): Message[] {
  return [...joined(pieces.flatMap((piece) => wordsIn('assistant', piece))), ...toolCalls(pieces.flatMap(callsIn))];
}

function fromChoice(chunks: Fields[]): Message[] {
  const read = fromPieces(chunks.map(({ delta, message, text }) => fieldsOf(delta ?? message ?? { content: text })));
  // Perplexity may send empty deltas beside the whole message.
  return read.length > 0 ? read : fromPieces([fieldsOf(chunks.at(-1)?.message)]);
}

function reply(events: Fields[]): Message[] {
  const chunks = events.flatMap(({ choices }) => recordsOf(choices));
  const choices = [...groupBy(chunks, ({ index }) => Number(spelled(index)) || 0)].sort(([a], [b]) => a - b);
  return choices.flatMap(([index, own]) =>
    fromChoice(own).map((message) => (choices.length > 1 ? { name: `choice ${index}`, ...message } : message)),
  );
}

export const openaiChat: ConversationReader = {
  fields: ['messages'],
  messages: ({ messages }) => recordsOf(messages).flatMap(fromMessage),
  reply,
};

export const openaiCompletions: ConversationReader = {
  fields: ['prompt'],
  messages: ({ prompt }) => {
    const texts = textsOf(prompt);
    return (texts.length > 0 ? texts : [prompt]).flatMap((text) => said('user', text));
  },
  reply,
};

/** Its messages are OpenAI's, and each line of a stream is a piece of one. */
export const ollama: ConversationReader = {
  fields: ['system', 'messages', 'prompt', 'images', 'input'],
  messages: ({ system, messages, prompt, images, input }) => [
    ...said('system', system),
    ...recordsOf(messages).flatMap(fromMessage),
    ...wordsIn('user', { content: prompt ?? input, images }),
  ],
  reply: (events) =>
    fromPieces(events.map(({ message, response, thinking }) => fieldsOf(message ?? { content: response, thinking }))),
};
