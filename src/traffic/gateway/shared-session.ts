import type { LoggedRequest, Problem } from '../../domain/trial.ts';
import type { QuestionTraffic } from './question-traffic.ts';

const isWrite = ({ kind, method }: Pick<LoggedRequest, 'kind' | 'method'>): boolean =>
  kind === 'http' && /^(POST|PUT|PATCH)$/.test(method);

/**
 * An API that we do not know is evidence, so trials share its replies, and any id in them. That is right for a job that
 * they poll. It is wrong where they made something by `POST /sessions`, and then each wrote to `/sessions/<id>`.
 */
export function sharedSessions(question: QuestionTraffic, requests: readonly LoggedRequest[]): Problem[] {
  const writes = requests.filter(isWrite);
  const byAddress = new Map(writes.map((write) => [write.url.replace(/\/?(\?.*)?$/, ''), write.exchange]));
  if (byAddress.size < 2) return [];
  const { exchanges } = question.recording;
  const own = new Set(writes.map(({ exchange }) => exchange));
  for (const [collection, creation] of byAddress) {
    const inner = [...byAddress.keys()].find((address) => address.startsWith(`${collection}/`));
    const [id] = inner?.slice(collection.length + 1).split('/') ?? [];
    if (!id || creation === null || !exchanges.response(exchanges.get(creation)).body.includes(`"${id}"`)) continue;
    const others = exchanges.evidenceOf(question.id).filter((other) => isWrite(other) && !own.has(other.id));
    if (!others.some(({ url, failure }) => !failure && url.startsWith(`${collection}/${id}`))) continue;
    const message = `Several trials sent different requests to one ${collection}/<id>. If that keeps state, as a session does, list ${new URL(collection).host} in \`evidence.statefulHosts\` and record again.`;
    return [{ kind: 'unobserved', message }];
  }
  return [];
}
