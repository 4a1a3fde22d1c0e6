import type { Cause, LoggedRequest, Problem } from '../../domain/trial.ts';
import { nameOf } from '../../traffic/gateway/explain-miss.ts';
import type { Session } from '../session.ts';
import { isLookup } from './divergence.ts';
import { fixFor } from './fixes.ts';
import type { FirstRun, SecondRun } from './second-run.ts';

interface Sign {
  cause: Cause;
  what: string;
}

/** Each search by its query, and each fetch by what answered it. */
function lookupsIn(requests: readonly LoggedRequest[]): Map<string, string> {
  const identityOf = ({ query, exchange, documents }: LoggedRequest): string =>
    JSON.stringify(query ?? exchange ?? documents);
  return new Map(requests.filter(isLookup).map((request) => [identityOf(request), nameOf(request)]));
}

function signOf({ recording }: Session, second: SecondRun, all: readonly FirstRun[]): Sign | undefined {
  const { trial, again, question } = second;
  const [before, now] = [lookupsIn(recording.trials.requests(trial.id)), lookupsIn(second.requests)];
  const gained = [...now].filter(([identity]) => !before.has(identity));
  const others = gained.length > 0 ? all.filter((other) => other.question.id !== question.id) : [];
  for (const other of others) {
    const theirs = lookupsIn(recording.trials.requests(other.trial.id));
    const [, name] = gained.find(([identity]) => theirs.has(identity)) ?? [];
    if (name) return { cause: 'queue', what: `made ${name}, which had been filed under question ${other.question.id}` };
  }
  if (again.problems.some(({ cause }) => cause === 'queue'))
    return { cause: 'queue', what: 'made a request that had been filed under another question' };

  const [, lost] = [...before].find(([identity]) => !now.has(identity)) ?? [];
  const { evidence, modelCalls } = again.tally;
  const didWithout = again.status !== 'failed' && gained.length + evidence.missed + modelCalls.stale === 0;
  return lost && didWithout ? { cause: 'cache', what: `did without ${lost}` } : undefined;
}

/** The problem, if a trial that was executed again shows that searches pass between trials. */
export function sharedStateIn(
  session: Session,
  second: SecondRun,
  all: readonly FirstRun[],
): (Problem & { cause: Cause }) | undefined {
  const sign = signOf(session, second, all);
  if (!sign) return undefined;
  const message = `Run again by itself, question ${second.question.id} of "${second.spec.config.name}" ${sign.what}. ${fixFor(sign.cause, session.scenario)}`;
  return {
    kind: 'shared-state',
    cause: sign.cause,
    message: session.scenario.inspector.secrets.scrubber.text(message),
  };
}
