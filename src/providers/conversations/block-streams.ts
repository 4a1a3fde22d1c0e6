import { groupBy } from '../../scoring/group-by.ts';
import { type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { lastOf } from '../models/model-api.ts';
import { type ConversationReader, joined } from './reader.ts';
import { typedContent } from './typed-content.ts';

/** What the events of one block spell in a field, or undefined where none adds to it. */
function spelledBy(pieces: Fields[], pick: (piece: Fields) => unknown): string | undefined {
  return textsOf(pieces.map(pick)).join('') || undefined;
}

/** The events of each block, which a stream numbers by `index`. */
function byBlock(events: Fields[], index: string): Fields[][] {
  const numbered = events.filter((event) => typeof event[index] === 'number');
  return [...groupBy(numbered, (event) => event[index]).values()];
}

function anthropicBlock(events: Fields[]): Fields {
  const start = fieldsOf(events[0]?.content_block);
  const pieces = [start, ...events.map(({ delta }) => fieldsOf(delta))];
  return {
    ...start,
    text: spelledBy(pieces, ({ text }) => text) ?? start.text,
    thinking: spelledBy(pieces, ({ thinking }) => thinking),
    input: spelledBy(pieces, ({ partial_json }) => partial_json) ?? start.input,
  };
}

export const anthropic: ConversationReader = {
  fields: ['system', 'messages'],
  messages: ({ system, messages }) => [...typedContent('system', system), ...typedContent('user', messages)],
  reply(events) {
    const message = fieldsOf(events[0]?.message ?? events[0]);
    const blocks = [...recordsOf(message.content), ...byBlock(events, 'index').map(anthropicBlock)];
    // Citations cut one answer into many blocks.
    return joined(typedContent('assistant', blocks));
  },
};

/** An item that the stream never finished is put together from its deltas. */
function responsesItem(events: Fields[]): Fields {
  const item = fieldsOf(lastOf(events, (event) => event.item));
  if (events.some(({ type }) => type === 'response.output_item.done')) return item;
  const text = spelledBy(events, ({ delta }) => delta);
  if (textOf(item.type)?.endsWith('_call')) return { ...item, input: text };
  return { type: item.type, text: text ?? '' };
}

export const openaiResponses: ConversationReader = {
  fields: ['instructions', 'input'],
  messages: ({ instructions, input }) => [...typedContent('system', instructions), ...typedContent('user', input)],
  reply(events) {
    const whole = recordsOf(fieldsOf(lastOf(events, ({ response }) => response) ?? events[0]).output);
    return typedContent('assistant', whole.length > 0 ? whole : byBlock(events, 'output_index').map(responsesItem));
  },
};

function interactionStep(events: Fields[]): Fields {
  const start = fieldsOf(events[0]?.step ?? events[0]?.content);
  const deltas = recordsOf(events.map(({ delta }) => delta));
  const pieces = [...recordsOf(start.content ?? start.summary), ...deltas];
  const text = spelledBy(pieces, (piece) => piece.text ?? fieldsOf(piece.content).text);
  if (text !== undefined) return { type: start.type === 'thought' ? 'thought' : 'text', text };
  const step: Fields = Object.assign({}, ...deltas, start);
  return { ...step, input: spelledBy(deltas, (delta) => delta.arguments ?? delta.partial_arguments) };
}

export const geminiInteractions: ConversationReader = {
  fields: ['system_instruction', 'input'],
  messages: (body) => [...typedContent('system', body.system_instruction), ...typedContent('user', body.input)],
  reply(events) {
    const { steps, outputs } = fieldsOf(lastOf(events, ({ interaction }) => interaction) ?? events[0]);
    const whole = recordsOf(steps ?? outputs).filter(({ type }) => type !== 'user_input');
    return typedContent('assistant', whole.length > 0 ? whole : byBlock(events, 'index').map(interactionStep));
  },
};
