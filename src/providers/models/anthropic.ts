import { tryParseJson } from '../../domain/json.ts';
import type { ModelAnswer, ModelApi, Usage } from '../../domain/provider.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, spellingOf, textOf, textsOf } from '../fields.ts';
import { modelApi, usageOf } from './model-api.ts';
import { urlsOf } from './provider-search.ts';

/** A stream's content blocks, put together as a plain reply has them. */
function blocksIn(events: Fields[]): Fields[] {
  const blocks = new Map<unknown, { start: Fields; deltas: Fields[] }>();
  for (const { type, index, content_block, delta } of events) {
    if (type === 'content_block_start') blocks.set(index, { start: fieldsOf(content_block), deltas: [] });
    if (type === 'content_block_delta') blocks.get(index)?.deltas.push(fieldsOf(delta));
  }
  return [...blocks.values()].map(({ start, deltas }) => ({
    ...start,
    text: textsOf([start, ...deltas].map(({ text }) => text)).join(''),
    input: tryParseJson(textsOf(deltas.map(({ partial_json }) => partial_json)).join('')) ?? start.input,
  }));
}

/** Later events hold totals, not increments; `input_tokens` leaves out what the cache served or stored. */
function usageIn(reports: Fields[]): Usage | null {
  const last = (name: string): number | undefined =>
    reports.map(({ usage }) => amountOf(fieldsOf(usage)[name])).findLast((amount) => amount !== undefined);
  const [fresh, cached] = [last('input_tokens'), last('cache_read_input_tokens')];
  const input = fresh === undefined ? undefined : fresh + (cached ?? 0) + (last('cache_creation_input_tokens') ?? 0);
  return usageOf(input, last('output_tokens'), cached);
}

function searchesIn(blocks: Fields[]): ModelAnswer['providerSearches'] {
  const uses = blocks.filter(
    ({ type, name }) => type === 'server_tool_use' && /^web_(search|fetch)$/.test(spellingOf(name)),
  );
  return uses.map(({ id, input }) => ({
    query: textOf(fieldsOf(input).query) ?? null,
    urls: urlsOf([blocks.find((block) => block.tool_use_id === id)?.content].flat()),
  }));
}

function answer(events: Fields[]): Partial<ModelAnswer> {
  const message = fieldsOf(events.find(({ type }) => type === 'message_start')?.message ?? events[0]);
  const blocks = [...recordsOf(message.content), ...blocksIn(events)];
  return {
    model: textOf(message.model) ?? null,
    text: textsOf(blocks.map(({ type, text }) => type === 'text' && text)).join(''),
    usage: usageIn([message, ...events]),
    providerSearches: searchesIn(blocks),
  };
}

/** Vertex and Bedrock name the model in the path, and the API's version in the body. */
export const anthropic: ModelApi = modelApi({
  name: 'anthropic',
  matches: (path, body) =>
    Array.isArray(body.messages) &&
    ('anthropic_version' in body || ('model' in body && /\/messages(\/count_tokens)?$/.test(path))),
  call: (body, url) => ({
    model: textOf(body.model) ?? /\/models?\/([^/]+?)(:\w*Predict|\/invoke)/.exec(url.pathname)?.[1] ?? null,
  }),
  answer,
});
