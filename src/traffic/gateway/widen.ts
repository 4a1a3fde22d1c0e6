import type { Exchange } from '../../domain/exchange.ts';
import { NO_BODY, parseRequest } from '../../domain/http.ts';
import { LIMITS } from '../../domain/limits.ts';
import { type ExtraContext, recordExtra } from './record-extra.ts';
import type { TrialRequest, Widening } from './serving.ts';

const PRIVATE_HOST =
  /^(localhost|.*\.(localhost|local|internal)|\[.*\]|(0|10|127|169\.254|172\.(1[6-9]|2\d|3[01])|192\.168)\.[\d.]+)$/;

/** A result from the public web may not point the recorder at the user's own network. */
async function recordPage(context: ExtraContext, address: string, searchedAt: URL): Promise<void> {
  let url = URL.canParse(address) ? new URL(address) : undefined;
  for (let hops = 0; url && hops <= LIMITS.redirects; hops++) {
    const isOffLimits = PRIVATE_HOST.test(url.hostname) && !PRIVATE_HOST.test(searchedAt.hostname);
    if (isOffLimits || !/^https?:$/.test(url.protocol)) return;
    const exchange = await recordExtra(context, { method: 'GET', url: url.href, headers: {}, body: NO_BODY });
    const location = exchange && exchange.status >= 300 ? exchange.responseHeaders.location : undefined;
    url = location && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
  }
}

/** Records more than a search returned, for the pool: further results, and the results' own pages. */
export async function widen(
  context: ExtraContext,
  { raw, seen, options }: TrialRequest,
  answered: Exchange,
  { results, pages }: Widening,
): Promise<void> {
  if (seen.kind !== 'search' || answered.failure) return;
  const asksForMore = results !== undefined && results > seen.lookup.count && seen.lookup.offset === 0 && !options.live;
  const wider = asksForMore ? seen.provider.widen?.(parseRequest(raw), results) : undefined;
  const widened = wider && (await recordExtra(context, wider));
  if (!pages) return;
  const { documents } = context.question.recording;
  const urls = [answered, widened]
    .flatMap((exchange) => (exchange ? documents.entriesOf(exchange.id) : []))
    .map(({ url }) => url);
  const wanted = [...new Set(urls)].slice(0, pages === true ? undefined : pages);
  await Promise.all(wanted.map((url) => recordPage(context, url, seen.request.url)));
}
