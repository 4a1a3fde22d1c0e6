import { isRecord } from '../../domain/json.ts';
import { type Fields, fieldsOf, recordsOf, textOf } from '../fields.ts';

/** Models that search with no tool being named: Perplexity's, OpenRouter's `:online`, OpenAI's and Groq's own. */
const SEARCHING_MODEL = /(^|\/)(sonar|compound)($|[-:])|[:-]online($|:)|search-(preview|api)|deep-research/i;
/** Tools that the provider runs against the live web. A function of the user's that is called "web_search" is not one. */
const SEARCHING_TOOL = /^(openrouter:)?(web_search|web_fetch|x_search|browser_search|live_search|fetch_url|bing_)/;

/** Whether a request in OpenAI's or Anthropic's shape lets the provider reach the live web. */
export function searchesWeb(body: Fields, url: URL): boolean {
  const toolsOff = body.tool_choice === 'none' || fieldsOf(body.tool_choice).type === 'none';
  const alwaysSearches = SEARCHING_MODEL.test(textOf(body.model) ?? '');
  const isPerplexityChat = url.hostname === 'api.perplexity.ai' && 'messages' in body;
  return (
    ((alwaysSearches || isPerplexityChat) && body.disable_search !== true) ||
    (!toolsOff && recordsOf(body.tools).some((tool) => SEARCHING_TOOL.test(textOf(tool.type) ?? ''))) ||
    isRecord(body.web_search_options) ||
    recordsOf(body.plugins).some((plugin) => plugin.id === 'web' && plugin.enabled !== false) ||
    (isRecord(body.search_parameters) && body.search_parameters.mode !== 'off') ||
    body.enable_search === true
  );
}

/** The distinct URLs of a list of sources. */
export function urlsOf(sources: unknown, key = 'url'): string[] {
  return [...new Set(recordsOf(sources).flatMap((source) => textOf(source[key]) ?? []))];
}
