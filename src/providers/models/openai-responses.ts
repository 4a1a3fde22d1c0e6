import type { ModelAnswer, ModelApi } from '../../domain/provider.ts';
import { complaintIn } from '../complaint.ts';
import { type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { lastOf, modelApi, usageOf } from './model-api.ts';
import { urlsOf } from './provider-search.ts';

function searchesIn(output: Fields[]): ModelAnswer['providerSearches'] {
  const actions = output.filter(({ type }) => type === 'web_search_call').map(({ action }) => fieldsOf(action));
  const searches = actions.filter(({ type = 'search' }) => type === 'search');
  if (searches.length === 0 && actions.length > 0) return [{ query: null, urls: urlsOf(actions) }];
  return searches.map(({ query, queries, sources }) => ({
    query: textOf(query) ?? textsOf(queries)[0] ?? null,
    urls: urlsOf(sources),
  }));
}

function answer(events: Fields[]): Partial<ModelAnswer> {
  const response = fieldsOf(lastOf(events, (event) => event.response) ?? events[0]);
  const whole = recordsOf(response.output);
  const pieces = (type: string): Fields[] => events.filter((event) => event.type === `response.${type}`);
  const output = whole.length > 0 ? whole : recordsOf(pieces('output_item.done').map(({ item }) => item));
  const parts = output.filter(({ type }) => type === 'message').flatMap(({ content }) => recordsOf(content));
  const texts =
    parts.length > 0 ? parts.map(({ text }) => text) : pieces('output_text.delta').map(({ delta }) => delta);
  const usage = fieldsOf(response.usage);
  return {
    model: textOf(response.model) ?? null,
    text: textsOf(texts).join(''),
    usage: usageOf(usage.input_tokens, usage.output_tokens, fieldsOf(usage.input_tokens_details).cached_tokens),
    error: complaintIn(response) ?? null,
    providerSearches: searchesIn(output),
  };
}

export const openaiResponses: ModelApi = modelApi({
  name: 'openai-responses',
  matches: (path, body) =>
    /\/responses(\/(compact|input_tokens))?$/.test(path) && ('input' in body || ('model' in body && 'prompt' in body)),
  answer,
});
