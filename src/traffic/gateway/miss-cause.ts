import type { Exchange } from '../../domain/exchange.ts';
import { parseRequest } from '../../domain/http.ts';
import { canonicalJson } from '../../domain/json.ts';
import { identityOf } from '../../evidence/request-key.ts';
import { timeless } from '../../evidence/timeless.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { TrialRequest } from './serving.ts';

const MOST_COMPARED = 100;

/** Whether the request was recorded for its question, but with another date or time in it. */
export function differsOnlyInTime(question: QuestionTraffic, { seen, slot }: TrialRequest): boolean {
  const asked = canonicalJson(identityOf(seen.request, seen.noise));
  const pattern = timeless(asked);
  if (pattern === asked || question.exchanges(slot).length > 0) return false;
  const { exchanges } = question.recording;
  return exchanges
    .someOfQuestion(question.id, slot.sample, MOST_COMPARED)
    .filter(({ kind }) => kind === seen.kind)
    .some((one) => timeless(canonicalJson(identityOf(parseRequest(exchanges.request(one)), seen.noise))) === pattern);
}

/** The first answer to the request under any other question. */
export function filedElsewhere(question: QuestionTraffic, { slot }: TrialRequest): Exchange | undefined {
  if (question.exchanges(slot).length > 0) return undefined;
  return question.recording.exchanges.firstAnswer(slot.sample, slot.key);
}

/** A file that a program may download once, in whichever trial comes first. A search or a result's page is never one. */
export function downloadFor(question: QuestionTraffic, request: TrialRequest): Exchange | undefined {
  const exchange = request.seen.kind === 'http' ? filedElsewhere(question, request) : undefined;
  return exchange && !question.recording.documents.hasUrl(exchange.url) ? exchange : undefined;
}
