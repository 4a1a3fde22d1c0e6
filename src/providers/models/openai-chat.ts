import type { ModelAnswer, ModelApi, Usage } from '../../domain/provider.ts';
import { complaintIn } from '../complaint.ts';
import { type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { lastOf, modelApi, usageOf } from './model-api.ts';
import { urlsOf } from './provider-search.ts';

function usageIn(event: Fields): Usage | null {
  const usage = fieldsOf(event.usage ?? fieldsOf(event.x_groq).usage);
  const cached = fieldsOf(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens;
  return usageOf(usage.prompt_tokens, usage.completion_tokens, cached);
}

function contentOf({ content }: Fields): string {
  return textOf(content) ?? recordsOf(content).reduce((text, part) => text + (textOf(part.text) ?? ''), '');
}

/** Perplexity repeats its sources in every chunk; OpenAI and OpenRouter annotate the message. */
function sourcesIn(events: Fields[], messages: Fields[]): string[] {
  const listed = lastOf(events, ({ search_results, citations }) =>
    [urlsOf(search_results), textsOf(citations)].find((urls) => urls.length > 0),
  );
  const annotations = messages.flatMap((message) => recordsOf(message.annotations));
  return listed ?? urlsOf(annotations.map((annotation) => annotation.url_citation));
}

function answer(events: Fields[]): Partial<ModelAnswer> {
  const choices = events.flatMap((event) => recordsOf(event.choices)).filter((choice) => !choice.index);
  const messages = choices.map((choice) => fieldsOf(choice.delta ?? choice.message ?? { content: choice.text }));
  const urls = sourcesIn(events, messages);
  return {
    text: messages.map(contentOf).join('') || contentOf(fieldsOf(choices.at(-1)?.message)),
    usage: lastOf(events, usageIn),
    error: lastOf(choices, complaintIn),
    providerSearches: urls.length > 0 ? [{ query: null, urls }] : [],
  };
}

/** Also every API that copies it: Azure, OpenRouter, Perplexity, Groq, vLLM and others, under any path. */
export const openaiChat: ModelApi = modelApi({
  name: 'openai-chat',
  matches: (path, body) =>
    Array.isArray(body.messages) && (typeof body.model === 'string' || /\/chat\/(completions|deepnews)$/.test(path)),
  answer,
});

export const openaiCompletions: ModelApi = modelApi({
  name: 'openai-completions',
  matches: (path, body) => path.endsWith('/completions') && 'prompt' in body,
  answer,
});
