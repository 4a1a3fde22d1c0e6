import type { Exchange } from '../../domain/exchange.ts';
import { type HttpRequest, NO_BODY, parseRequest } from '../../domain/http.ts';
import { LIMITS } from '../../domain/limits.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { Recorder } from './recorder.ts';
import { guardedCall, type ServedTrial, type TrialRequest, type Widening } from './serving.ts';

const PRIVATE_HOST =
  /^(localhost|.*\.(localhost|local|internal)|\[.*\]|(0|10|127|169\.254|172\.(1[6-9]|2\d|3[01])|192\.168)\.[\d.]+)$/;

interface WideningContext {
  question: QuestionTraffic;
  recorder: Recorder;
  trial: ServedTrial;
}

/** Records a request of our own, once. The trial's guards judge it, without it counting against the trial. */
async function recordExtra(
  { question, recorder, trial }: WideningContext,
  raw: HttpRequest,
): Promise<Exchange | undefined> {
  const seen = question.inspector.inspect(raw, () => new Date());
  const slot = { sample: '', key: seen.key };
  const live = !question.exchanges(slot).some(({ failure }) => failure === null);
  const admission = await trial.makeGuard?.().admit(guardedCall(seen, live));
  if (admission?.refusal) return undefined;
  // No trial makes attempt -1, so a failure here is never reproduced.
  return (await recorder.obtain({ raw, seen, slot, options: {}, attempt: -1, occurrence: 0 })).exchange;
}

/** A result from the public web may not point the recorder at the user's own network. */
async function recordPage(context: WideningContext, address: string, searchedAt: URL): Promise<void> {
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
  context: WideningContext,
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
