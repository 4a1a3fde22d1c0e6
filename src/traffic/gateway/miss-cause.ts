import type { Exchange } from '../../domain/exchange.ts';
import { parseRequest } from '../../domain/http.ts';
import { canonicalJson } from '../../domain/json.ts';
import { identityOf } from '../../evidence/request-key.ts';
import { timeless } from '../../evidence/timeless.ts';
import { variantOf } from '../../evidence/variant.ts';
import type { QuestionTraffic, Slot } from './question-traffic.ts';
import type { TrialRequest } from './serving.ts';

const MOST_COMPARED = 100;

/** Whether its question has the request, with whatever headers. */
const isKnown = (question: QuestionTraffic, { sample, key }: Slot): boolean =>
  question.exchanges({ sample, key }).length > 0;

/** Whether the request was recorded for its question, but with another date or time in it. */
export function differsOnlyInTime(question: QuestionTraffic, { seen, slot }: TrialRequest): boolean {
  const asked = canonicalJson(identityOf(seen.request, seen.noise));
  const pattern = timeless(asked);
  if (pattern === asked || isKnown(question, slot)) return false;
  const { exchanges } = question.recording;
  return exchanges
    .someOfQuestion(question.id, slot.sample, MOST_COMPARED)
    .filter(({ kind }) => kind === seen.kind)
    .some((one) => timeless(canonicalJson(identityOf(parseRequest(exchanges.request(one)), seen.noise))) === pattern);
}

/** The first answer to the request under any other question. */
export function filedElsewhere(question: QuestionTraffic, { slot }: TrialRequest): Exchange | undefined {
  if (isKnown(question, slot)) return undefined;
  return question.recording.exchanges.firstAnswer(slot.sample, slot.key);
}

/** A file that a program may download once, in whichever trial comes first. A search or a result's page is never one. */
export function downloadFor(question: QuestionTraffic, request: TrialRequest): Exchange | undefined {
  const exchange = request.seen.kind === 'http' ? filedElsewhere(question, request) : undefined;
  if (!exchange || question.recording.documents.hasUrl(exchange.url)) return undefined;
  const matching = { also: question.inspector.matchHeaders, ignored: request.seen.noise, exactly: false };
  return variantOf(request.seen.request.headers, [exchange], matching).accepts(exchange) ? exchange : undefined;
}
