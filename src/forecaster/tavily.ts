import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { RefusedError } from '../guards/wrap-tool.ts';
import { keyAdvice, keyFrom } from './keys.ts';
import type { SearchFunction } from './tools.ts';

const KEY_VARIABLE = 'TAVILY_API_KEY';
const RETRIES = 2;
const LONGEST_WAIT_SECONDS = 60;

const replySchema = z.object({
  results: z.array(
    z.object({
      url: z.string(),
      title: z.string().nullish(),
      content: z.string().nullish(),
      published_date: z.string().nullish(),
    }),
  ),
});

/** As the model SDKs do: a 429 or a 5xx is tried twice more, after the wait that the server asks for. */
async function post(url: string, body: string): Promise<Response> {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${keyFrom(KEY_VARIABLE)}` };
  for (let retry = 0; ; retry++) {
    const response = await fetch(url, { method: 'POST', headers, body });
    if (retry === RETRIES || (response.status !== 429 && response.status < 500)) return response;
    await response.arrayBuffer();
    const asked = Number.parseFloat(response.headers.get('retry-after') ?? '');
    await sleep(1000 * Math.min(asked >= 0 ? asked : 2 ** retry / 2, LONGEST_WAIT_SECONDS));
  }
}

function resultsIn(text: string): z.infer<typeof replySchema>['results'] | undefined {
  try {
    return replySchema.parse(JSON.parse(text)).results;
  } catch {
    return undefined;
  }
}

/**
 * Searches Tavily, or a server that speaks its format, with the key in `TAVILY_API_KEY`.
 * @example createForecaster({ search: tavilySearch('http://127.0.0.1:8080') })
 */
export function tavilySearch(baseURL = 'https://api.tavily.com'): SearchFunction {
  return async ({ query, count, asOf, options }) => {
    const body = JSON.stringify({ query, max_results: count, end_date: asOf?.slice(0, 10), ...options });
    const response = await post(`${baseURL.replace(/\/$/, '')}/search`, body);
    const text = await response.text();
    if (response.status === 403 && text.includes('"type":"samefacts"')) throw new RefusedError(text);
    const results = response.ok ? resultsIn(text) : undefined;
    if (!results) {
      const advice = keyAdvice(response.status, KEY_VARIABLE);
      throw new Error(`The search failed with status ${response.status}: ${text.slice(0, 300)}${advice}`);
    }
    return results.map(({ url, title, content, published_date }) => ({
      url,
      title,
      text: content ?? '',
      published: published_date,
    }));
  };
}
