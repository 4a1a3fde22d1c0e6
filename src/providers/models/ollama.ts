import type { ModelApi } from '../../domain/provider.ts';
import { amountOf, fieldsOf, textsOf } from '../fields.ts';
import { lastOf, modelApi, usageOf } from './model-api.ts';

/** Ollama's own API. Under /v1 it speaks OpenAI's. */
export const ollama: ModelApi = modelApi({
  name: 'ollama',
  matches: (path, body) => /\/api\/(chat|generate|embed)$/.test(path) && typeof body.model === 'string',
  call: (body, url) => ({
    stream: body.stream !== false && !url.pathname.includes('/api/embed'),
    maxOutputTokens: amountOf(fieldsOf(body.options).num_predict) ?? null,
  }),
  answer: (events) => ({
    text: textsOf(events.map(({ message, response }) => fieldsOf(message).content ?? response)).join(''),
    usage: lastOf(events, (event) => usageOf(event.prompt_eval_count, event.eval_count)),
  }),
});
