import type { Exchange } from '../../domain/exchange.ts';
import { parseRequest } from '../../domain/http.ts';
import { sameJson } from '../../domain/json.ts';
import type { Search } from '../../domain/provider.ts';
import { atCaptureTime } from '../../evidence/clock-window.ts';
import { asInFormat1, wasPlainHttp } from '../../evidence/format-1.ts';
import { lossyKey, requestKey } from '../../evidence/request-key.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import { jinaOptions } from '../../providers/search/jina-headers.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { ServedTrial } from './serving.ts';

type InspectedSearch = Extract<InspectedRequest, { kind: 'search' }>;

/** Any other time than the capture. */
const ANOTHER_TIME = new Date('2001-01-01');

/** A request that was recorded before its API could be read has no documents in the pool, and matches as it did then. */
function asRecorded(seen: InspectedRequest, question: QuestionTraffic): InspectedRequest | undefined {
  const { request, credentials, guessed } = seen;
  const options = jinaOptions(request);
  if (!wasPlainHttp(seen) && Object.keys(options).length === 0) return undefined;
  const noise = question.inspector.ignoreParams;
  // Its key had none of Jina's options either.
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !(name in options)));
  const key = requestKey({ ...request, headers }, noise);
  const isPlain = question
    .exchanges({ sample: '', key })
    .some(
      ({ kind, requestHeaders }) =>
        kind === 'http' && sameJson(options, jinaOptions({ ...request, headers: requestHeaders })),
    );
  return isPlain ? { kind: 'http', onProvider: true, request, key, noise, credentials, guessed } : undefined;
}

function withRecordedKey(seen: InspectedRequest, question: QuestionTraffic): InspectedRequest {
  const key = lossyKey(seen.request, seen.noise);
  if (key === undefined) return seen;
  const isSame = (exchange: Exchange): boolean =>
    requestKey(parseRequest(question.recording.exchanges.request(exchange)), seen.noise) === seen.key;
  return question.exchanges({ sample: '', key }).some(isSame) ? { ...seen, key } : seen;
}

function underFormat1(seen: InspectedRequest, now: Date): InspectedRequest {
  // A search that format 1 could see made its run invalid, and is in the stored reply.
  if (seen.kind === 'model') return { ...seen, call: { ...seen.call, searchesWeb: false } };
  if (seen.kind === 'http') return seen;
  const provider = asInFormat1(seen.provider);
  if (seen.kind === 'fetch') return { ...seen, provider };
  return { ...seen, provider, lookup: provider.readRequest(seen.request, now) as Search };
}

function withDatesAtCapture(
  seen: InspectedSearch,
  question: QuestionTraffic,
  { asOf, clock }: ServedTrial,
): InspectedSearch {
  const { lookup } = seen;
  // A period such as "the last week" is counted from the capture already.
  const other = seen.provider.readRequest(seen.request, ANOTHER_TIME) as Search;
  if (other.after !== lookup.after || other.before !== lookup.before) return seen;
  const clocks = { now: new Date(clock?.startsAt ?? Date.now()), capturedAt: question.capturedAt(), asOf };
  return { ...seen, lookup: atCaptureTime(lookup, question.searches(), clocks) };
}

/** What a request means, given what the question's recording holds and when that was captured. */
export function interpret(
  inspected: InspectedRequest,
  question: QuestionTraffic,
  trial: ServedTrial,
): InspectedRequest {
  const seen = withRecordedKey(inspected, question);
  const plain = asRecorded(seen, question);
  if (plain) return plain;
  if (trial.asFormat1) return underFormat1(seen, question.capturedAt());
  const hasDates = seen.kind === 'search' && (seen.lookup.after ?? seen.lookup.before) !== undefined;
  return hasDates && question.searches().length > 0 ? withDatesAtCapture(seen, question, trial) : seen;
}
