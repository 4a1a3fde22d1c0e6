import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../domain/errors.ts';
import type { Exchange, NewExchange } from '../domain/exchange.ts';
import { NO_BODY } from '../domain/http.ts';
import type { Inspector } from '../evidence/inspector.ts';
import { problemsOfAnswer } from '../traffic/gateway/answer-problems.ts';
import { RequestLog } from '../traffic/gateway/request-log.ts';
import { decodeBody } from '../traffic/live/decode-body.ts';
import type { CutShort, Observation, ObservedExchange } from '../traffic/observe/observation.ts';

/** The recording gives the rest. Until then, a request's `exchange` is its place in the list. */
export type CapturedExchange = Omit<NewExchange, 'question' | 'trial' | 'sample'>;

async function replyOf({ head, received, ending }: ObservedExchange): Promise<[Buffer, CutShort | null]> {
  const encoding = head?.headers['content-encoding'];
  const cutShort = ending?.cutShort ?? null;
  if (!encoding) return [head ? Buffer.concat(received) : NO_BODY, cutShort];
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of decodeBody(Readable.from(received), encoding)) chunks.push(chunk);
    return [Buffer.concat(chunks), cutShort];
  } catch (error) {
    return [Buffer.concat(chunks), cutShort ?? { cause: 'network', message: messageOf(error) }];
  }
}

/** Recognises, redacts and keys what a call sent and received, as `record` would have. `identity` is its trial's. */
export async function redactedTraffic(
  observation: Observation,
  inspector: Inspector,
  identity: string,
): Promise<{ exchanges: CapturedExchange[]; log: RequestLog }> {
  const log = new RequestLog();
  const exchanges: CapturedExchange[] = [];
  for (const observed of observation.exchanges) {
    // The service's own work goes first, between any two.
    await nextTurn();
    const { at = new Date(), durationMs = 0 } = observed.ending ?? {};
    const [body, cutShort] = await replyOf(observed);
    const seen = inspector.inspect({ ...observed.request, body: Buffer.concat(observed.sent) }, () => at);
    const { error, ...capture } = inspector.capture(seen, { status: 0, headers: {}, ...observed.head, body }, at);
    const fault = cutShort ?? (error === null ? null : { cause: 'error' as const, message: error });
    const attempt = exchanges.filter(({ key }) => key === seen.key).length;
    const failure = fault && { ...inspector.secrets.scrubber.json(fault), attempt, trial: identity };
    const exchange = { ...capture, ...(failure && { documents: [], unreadable: null }), failure, durationMs };
    const entry = Object.assign(log.open(seen), { at: Math.round(observed.startedAt - observation.startedAt) });
    log.answered(entry, { ...exchange, id: exchanges.length } as unknown as Exchange, true);
    for (const problem of problemsOfAnswer(seen, exchange)) log.report(problem);
    exchanges.push(exchange);
  }
  return { exchanges, log };
}
