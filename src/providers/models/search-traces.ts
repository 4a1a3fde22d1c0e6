import { isRecord } from '../../domain/json.ts';
import type { ModelAnswer } from '../../domain/provider.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { plain } from './provider-search.ts';

/** Most replies hold none of these words, and need no closer look. */
const HINT = /search|mcp|citation|sources|retriev|context_call|maps_call|executed_tools|server_tool/i;
/** The kind of a step that the provider ran, or of a citation from one. */
const STEP =
  /^((web|x|file|google|collections)search|urlcontext|googlemaps|retrieval|mcp|mcpservertool)call$|^(mcptooluse|urlcitation)$/;
/** A list of sources, or a count of searches. */
const REPORT =
  /^(websearch|searchresults|websearch(requests|citations|queries)|webfetchrequests|numsourcesused|numsearchqueries)$/;
/** What the model wrote, and what the reply repeats of the request. */
const NOT_THE_PROVIDERS = /^(input|args|arguments|tools|toolchoice|parsed|metadata|text|logprobs|instructions)$/;
const MOST_LEVELS = 8;

function isStep({ type, name, search_results }: Fields): boolean {
  const isHostedTool = type === 'server_tool_use' && /search|fetch|grounding/.test(plain(name));
  // Groq's Compound lists the tools that it ran.
  const isExecuted = (type === 'search' || type === 'visit') && search_results !== undefined;
  return STEP.test(plain(type)) || (isHostedTool && !plain(name).startsWith('toolsearch')) || isExecuted;
}

function tracesIn(value: unknown, level: number): Fields[] {
  if (level > MOST_LEVELS) return [];
  if (Array.isArray(value)) return value.flatMap((item) => tracesIn(item, level + 1));
  if (!isRecord(value)) return [];
  if (isStep(value)) return [value];
  return Object.entries(value).flatMap(([key, inner]) => {
    const name = plain(key);
    if (NOT_THE_PROVIDERS.test(name)) return [];
    // Azure's "on your data" cites under `context`.
    if (name === 'context') return recordsOf(fieldsOf(inner).citations);
    if (!REPORT.test(name) || isRecord(inner)) return tracesIn(inner, level + 1);
    return amountOf(inner) || textsOf(inner).length > 0 ? [{}] : recordsOf(inner);
  });
}

/** Any sign in a reply that its provider searched, for the spellings that an API's own reader does not know. */
export function searchTraces(events: Fields[], body: Buffer): ModelAnswer['providerSearches'] {
  const traces = HINT.test(body.toString('latin1')) ? tracesIn(events, 0) : [];
  if (traces.length === 0) return [];
  const parts = traces.flatMap((trace) => [trace, fieldsOf(trace.arguments), fieldsOf(trace.input)]);
  const [query = null] = parts.flatMap((part) => textsOf(part.query ?? part.queries));
  return [{ query, urls: [...new Set(parts.flatMap((part) => textOf(part.url ?? part.link) ?? textsOf(part.urls)))] }];
}
