import type { ModelAnswer, ModelApi, ModelCall } from '../../domain/provider.ts';
import { type Fields, fieldsOf } from '../fields.ts';
import { modelApi, usageOf } from './model-api.ts';

/** These models write no text, so every token is input. Cohere counts under `meta`. */
function answer([reply = {}]: Fields[]): Partial<ModelAnswer> {
  const usage = fieldsOf(reply.usage ?? fieldsOf(reply.meta).billed_units);
  return { usage: usageOf(usage.prompt_tokens ?? usage.input_tokens ?? usage.total_tokens, undefined) };
}

const call = (): Partial<ModelCall> => ({ maxOutputTokens: 0, searchesWeb: false });

/** As OpenAI, Azure, Voyage, Jina, Mistral and Cohere have it. */
export const embeddings: ModelApi = modelApi({
  name: 'embeddings',
  matches: (path, body) =>
    /\/embed(dings)?$/.test(path) && ['input', 'inputs', 'texts', 'prompt'].some((field) => field in body),
  call,
  answer,
});

export const reranking: ModelApi = modelApi({
  name: 'reranking',
  matches: (path, body) =>
    /\/rerank(ing)?$/.test(path) && 'query' in body && Array.isArray(body.documents ?? body.texts),
  call,
  answer,
});

export const moderation: ModelApi = modelApi({
  name: 'moderation',
  matches: (path, body) => path.endsWith('/moderations') && 'input' in body,
  call,
  answer,
});
