import type { ModelAnswer, ModelApi } from '../../domain/provider.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { lastOf, modelApi, usageOf } from './model-api.ts';
import { urlsOf } from './provider-search.ts';

const CALL = /\/([^/]+):(generateContent|streamGenerateContent|embedContent|batchEmbedContents|countTokens)$/;

function searchesIn(candidates: Fields[]): ModelAnswer['providerSearches'] {
  const grounding = candidates.map(({ groundingMetadata }) => fieldsOf(groundingMetadata));
  const queries = [...new Set(grounding.flatMap(({ webSearchQueries }) => textsOf(webSearchQueries)))];
  const sources = grounding.flatMap(({ groundingChunks }) => recordsOf(groundingChunks).map(({ web }) => web));
  const opened = candidates.flatMap(({ urlContextMetadata }) => fieldsOf(urlContextMetadata).urlMetadata);
  const urls = [...urlsOf(sources, 'uri'), ...urlsOf(opened, 'retrievedUrl')];
  if (queries.length === 0) return urls.length > 0 ? [{ query: null, urls }] : [];
  // Gemini does not say which query found which source.
  return queries.map((query, index) => ({ query, urls: index === 0 ? urls : [] }));
}

function answer(events: Fields[]): Partial<ModelAnswer> {
  const candidates = events.flatMap((event) => recordsOf(event.candidates)).filter(({ index }) => !index);
  const parts = candidates.flatMap(({ content }) => recordsOf(fieldsOf(content).parts));
  const usage = fieldsOf(
    lastOf(events, ({ usageMetadata }) => (fieldsOf(usageMetadata).promptTokenCount ? usageMetadata : null)),
  );
  const sum = (...names: string[]): number => names.reduce((total, name) => total + (amountOf(usage[name]) ?? 0), 0);
  return {
    model: lastOf(events, ({ modelVersion }) => textOf(modelVersion)),
    text: textsOf(parts.map(({ thought, text }) => !thought && text)).join(''),
    // Thinking is billed as output, and is not in `candidatesTokenCount`.
    usage: usage.promptTokenCount
      ? usageOf(
          sum('promptTokenCount', 'toolUsePromptTokenCount'),
          sum('candidatesTokenCount', 'thoughtsTokenCount'),
          usage.cachedContentTokenCount,
        )
      : null,
    providerSearches: searchesIn(candidates),
  };
}

/** The Gemini API and Vertex AI. */
export const gemini: ModelApi = modelApi({
  name: 'gemini',
  matches: (path) => path.includes(':') && CALL.test(path),
  call(body, url) {
    const [, model = null, method] = CALL.exec(url.pathname) ?? [];
    const config = fieldsOf(body.generationConfig ?? body.generation_config);
    return {
      model,
      stream: method === 'streamGenerateContent',
      maxOutputTokens: amountOf(config.maxOutputTokens ?? config.max_output_tokens) ?? null,
    };
  },
  answer,
});
