import type { Message } from '../../domain/conversation.ts';
import { counted } from '../../domain/phrasing.ts';
import { type Fields, fieldsOf, listOf } from '../fields.ts';
import { type ConversationReader, said } from './reader.ts';

const INPUTS = ['query', 'input', 'inputs', 'texts', 'prompt', 'documents'];

function inputsIn(value: unknown): unknown[] {
  const isTokens = typeof listOf(value)[0] === 'number';
  return isTokens ? [value] : [value].flat();
}

/** Vectors are counted, not printed. Empty for a reply that holds none. */
export function vectorsIn([reply = {}]: Fields[]): Message[] {
  const { data, embeddings, embedding } = reply;
  const listed = listOf(data).filter((item) => 'embedding' in fieldsOf(item));
  const count = listed.length + listOf(fieldsOf(embeddings).float ?? embeddings).length + (embedding ? 1 : 0);
  return count > 0 ? said('assistant', counted(count, 'embedding'), 'other') : [];
}

/** Embeddings, reranking and moderation: texts go in, and figures come out. */
export const scoringModel: ConversationReader = {
  fields: INPUTS,
  messages: (body) =>
    INPUTS.flatMap((name) =>
      inputsIn(body[name]).flatMap((text) => said('user', text).map((message) => ({ ...message, name }))),
    ),
  reply: () => [],
};
