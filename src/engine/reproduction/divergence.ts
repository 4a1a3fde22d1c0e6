import type { LoggedRequest, Problem, Trial } from '../../domain/trial.ts';
import { type RecordedTrial, sharedState } from '../../history/recorded-trials.ts';
import type { Recording } from '../../store/recording.ts';
import { nameOf } from '../../traffic/gateway/explain-miss.ts';
import type { Session } from '../session.ts';
import { fixFor, IF_CODE_CHANGED, RECORD_AGAIN } from './fixes.ts';

export const isLookup = ({ kind }: LoggedRequest): boolean => kind === 'search' || kind === 'fetch';

/** Each search and page that a trial was served, by its content. Anything else may be a download that is made once. */
function evidenceSeen({ exchanges }: Recording, requests: readonly LoggedRequest[]): Map<string, string> {
  const seen = new Map<string, string>();
  for (const request of requests.filter(isLookup)) {
    const exchange = request.exchange === null ? undefined : exchanges.get(request.exchange);
    if (!exchange?.failure) seen.set(exchange?.responseHash ?? nameOf(request), nameOf(request));
  }
  return seen;
}

const firstOnlyIn = (one: Map<string, string>, other: Map<string, string>): string | undefined =>
  [...one].find(([content]) => !other.has(content))?.[1];

/** A miss is reported already, and what a guard refuses may depend on other trials. */
const isComparable = ({ tally: { evidence, modelCalls } }: Trial): boolean =>
  evidence.missed + evidence.refused + modelCalls.stale === 0;

const PAID_AGAIN: Problem = {
  kind: 'unobserved',
  message: `It paid for a model call that it did not make while recording, with nothing changed that we can see. If its prompt is worked out from the time, set \`clock: 'recorded'\`. ${IF_CODE_CHANGED}`,
};

/** The problem, if a trial that has not changed since it was recorded saw other evidence than it did then. */
export function divergence(
  { recording, scenario }: Session,
  { trial: recorded, run }: RecordedTrial,
  trial: Trial,
  requests: readonly LoggedRequest[],
): Problem | undefined {
  if (trial.requestsHash === recorded.requestsHash || trial.status === 'failed') return undefined;
  if (!isComparable(trial) || !isComparable(recorded)) return undefined;
  const [then, now] = [
    evidenceSeen(recording, recording.trials.requests(recorded.id)),
    evidenceSeen(recording, requests),
  ];
  const [lost, gained] = [firstOnlyIn(then, now), firstOnlyIn(now, then)];
  if (lost === undefined && gained === undefined) return trial.tally.modelCalls.live > 0 ? PAID_AGAIN : undefined;

  const what = gained ? `It saw new evidence, from ${gained}.` : `It no longer made ${lost}.`;
  const cause = gained ? 'unknown' : 'cache';
  const { clock, isolate } = scenario.study;
  const isOutdated =
    run.study.clock !== clock || run.study.isolate !== isolate || (sharedState(run) && run.code !== scenario.code);
  const fix = isOutdated
    ? `It was recorded with other state or another clock than it now has, so ${RECORD_AGAIN}.`
    : `${fixFor(cause, scenario)} ${IF_CODE_CHANGED}`;
  return { kind: 'diverged', message: `${what} ${fix}`, cause };
}
