import { isRecord } from '../../domain/json.ts';
import { type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';

/** Services whose every model searches. */
const SEARCHING_HOST =
  /(^|\.)(asknews\.app|exa\.ai|search\.brave\.com|deepsearch\.jina\.ai|tavily\.com|parallel\.ai|linkup\.so|you\.com)$/;
/** Models that search with no tool being named, also behind a gateway. */
const SEARCHING_MODEL =
  /(^|\/)(sonar|compound)($|[-:])|(^|\/)(exa|brave)(-pro|-research.*)?$|[:-]online($|:)|search-(preview|api)|deep-research|deepsearch|reka.*research/i;
/** A setting, or a kind of tool, by which a provider searches, opens pages or calls a remote server. See `plain`. */
const SEARCHING_NAME = new RegExp(
  [
    '^(enable|enterprise|openrouter|gateway)?web(search|fetch|extractor)(options|preview|premium)?\\d*$',
    '^(enable|x|browser|live|internet|google|file|collections|exa|exaai|parallel|parallelai|perplexity)search$',
    '^(fetchurl|urlcontext|visitwebsite|browserautomation|googlemaps|googlesearchretrieval|searchparameters)$',
    '^(retrieval|documentlibrary|datasources|azureaisearch|novagrounding|enableenhancement|enablewebscraping)$',
    '^(mcp(servers?|toolset)?|networkpolicy|bing.*(grounding|search).*)$',
  ].join('|'),
);
/** The conversation, and the user's own functions and schemas, where any name may stand. */
const USERS_OWN =
  /^(messages|input|contents|system|systeminstruction|instructions|prompt|function(s|declarations)?|toolspec|toolchoice|parameters|properties|.*(schema|format|metadata|labels|kwargs|json|examples))$/;
const TOOL_LISTS = ['tools', 'mcpservers'];
const MOST_LEVELS = 6;

/** `googleSearch`, `google_search` and `$web-search` are spelled by one rule. */
export const plain = (name: unknown): string => (textOf(name) ?? '').toLowerCase().replace(/[^a-z\d]/g, '');

function isOff(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (!isRecord(value)) return !value || /^(off|false|none|disabled)$/.test(plain(value));
  const switches = [value.enable, value.enabled, value.mode, value.type];
  return switches.some((setting) => setting !== undefined && setting !== null && isOff(setting));
}

/** The user's function is not a provider's tool, whatever it is called. */
function isSearchingTool({ type, id, function: declared, systemTool }: Fields): boolean {
  const builtIn = type === 'builtin_function' ? fieldsOf(declared).name : fieldsOf(systemTool).name;
  return id === 'web' || [type, builtIn].some((name) => SEARCHING_NAME.test(plain(name)));
}

function asksForSearch(settings: Fields, skipped: readonly string[], level = 0): boolean {
  return Object.entries(settings).some(([key, value]) => {
    const name = plain(key);
    if (USERS_OWN.test(name) || skipped.includes(name) || isOff(value)) return false;
    if (SEARCHING_NAME.test(name)) return true;
    const inner = recordsOf([value].flat()).filter((each) => !isOff(each) && !isOff(each.web_search ?? true));
    if (/^(tools|plugins)$/.test(name) && inner.some(isSearchingTool)) return true;
    if (name === 'enabledtools' && textsOf(value).some((tool) => SEARCHING_NAME.test(plain(tool)))) return true;
    return level < MOST_LEVELS && inner.some((each) => asksForSearch(each, skipped, level + 1));
  });
}

function alwaysSearches(body: Fields, url: URL): boolean {
  const isPerplexity = url.hostname === 'api.perplexity.ai' && ('messages' in body || 'preset' in body);
  const isService = isPerplexity || SEARCHING_HOST.test(url.hostname) || url.pathname.includes('/chat/deepnews');
  const models = [...textsOf(body.model), ...textsOf(body.models)];
  return body.disable_search !== true && (isService || models.some((model) => SEARCHING_MODEL.test(model)));
}

/** Whether a request, in any vendor's shape, lets the provider read sources that the pipeline never asked for. */
export function searchesWeb(body: Fields, url: URL): boolean {
  const toolsOff = body.tool_choice === 'none' || fieldsOf(body.tool_choice).type === 'none';
  const added = recordsOf(body.input).filter(({ type }) => type === 'additional_tools');
  return alwaysSearches(body, url) || [body, ...added].some((part) => asksForSearch(part, toolsOff ? TOOL_LISTS : []));
}

/** The distinct URLs of a list of sources. */
export function urlsOf(sources: unknown, key = 'url'): string[] {
  return [...new Set(recordsOf(sources).flatMap((source) => textOf(source[key]) ?? []))];
}
