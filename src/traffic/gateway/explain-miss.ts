import { type Exchange, earlierSamples } from '../../domain/exchange.ts';
import { type ParsedRequest, parseRequest } from '../../domain/http.ts';
import { nearestRequest, textDistance } from '../../evidence/nearest-request.ts';
import { identityOf, type RequestIdentity } from '../../evidence/request-key.ts';
import { type InspectedRequest, labelsOf } from '../../evidence/request-role.ts';
import type { QuestionTraffic, Slot } from './question-traffic.ts';

const MOST_COMPARED = 20;

/** A request in a few words: a search by its query, anything else by its address. */
export function nameOf({ query, method, url }: Pick<Exchange, 'query' | 'method' | 'url'>): string {
  return query === null ? `${method} ${url}` : `the search ${JSON.stringify(query)}`;
}

export function nameOfRequest(seen: InspectedRequest): string {
  return nameOf({ query: labelsOf(seen).query, method: seen.request.method, url: seen.request.url.href });
}

/** Says which recorded request comes nearest to one that the recording cannot answer, and in which fields they differ. */
export function explainMiss(
  question: QuestionTraffic,
  seen: InspectedRequest,
  { sample, variant }: Omit<Slot, 'key'>,
): string {
  const { exchanges } = question.recording;
  const recorded = exchanges.ofQuestion(question.id, sample);
  const failed = recorded.findLast(({ key, failure }) => key === seen.key && failure);
  if (failed?.failure) return `It failed when it was recorded (${failed.failure.message}).`;

  if (
    !recorded.some(({ key }) => key === seen.key) &&
    earlierSamples(sample).some((earlier) => exchanges.withKey(question.id, earlier, seen.key).length > 0)
  ) {
    return 'It was recorded only before `--fresh` started a new generation of samples.';
  }

  const identity = (request: ParsedRequest): RequestIdentity => identityOf(request, seen.noise, variant?.names);
  const name = nameOfRequest(seen);
  const candidates = recorded
    .filter(({ failure }) => failure === null)
    .map((exchange) => ({
      exchange,
      distance: textDistance(name, nameOf(exchange)) + Number(exchange.kind !== seen.kind),
    }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_COMPARED)
    .filter(({ exchange }, _, [first]) => exchange.kind === first?.exchange.kind)
    .map(({ exchange }) => ({ exchange, identity: identity(parseRequest(exchanges.request(exchange))) }));
  const found = nearestRequest(identity(seen.request), candidates);
  if (!found) {
    return seen.kind === 'model'
      ? 'No model call of this trial is recorded.'
      : 'No evidence for this question is recorded. Run `samefacts record` to add it.';
  }
  if (found.difference === '') return 'It was made more often than when it was recorded.';
  return `The nearest recorded is ${nameOf(found.nearest.exchange)}: ${found.difference}.`;
}
