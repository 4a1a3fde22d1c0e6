import type { LoggedRequest, Problem, TrialResult } from '../domain/trial.ts';
import { GUARD_FAILED } from '../guards/findings.ts';
import type { TrialTraffic } from '../traffic/trial-traffic.ts';
import type { Session } from './session.ts';

export interface Circumstances {
  result: TrialResult;
  /** Whether the recording says that this trial ought to have made requests. */
  expectsTraffic(): boolean;
  /** Whether its configuration gives it any evidence to ask for. */
  expectsEvidence: boolean;
  /** Whether it ran code whose traffic could bypass interception. */
  isCommand: boolean;
  isDownload(request: LoggedRequest): boolean;
}

/** A sign-in, or a file that another question's trial got too, such as the price list that litellm loads on import. */
export function isDownload({ recording: { exchanges }, questions }: Session, request: LoggedRequest): boolean {
  if (request.kind === 'token') return true;
  if (request.kind !== 'http' || request.method !== 'GET' || request.exchange === null) return false;
  const { question, key } = exchanges.get(request.exchange);
  const other = questions.find(({ id }) => id !== question);
  return other !== undefined && exchanges.withKey(other.id, '', key).length > 0;
}

/** The problems that show only once a trial has ended. */
export function endProblems(
  { log, guard }: TrialTraffic,
  { result, expectsTraffic, expectsEvidence, isCommand, isDownload }: Circumstances,
): Problem[] {
  const problems: Problem[] = (guard?.decisions ?? [])
    .filter(({ enforced, reason }) => enforced && reason.startsWith(GUARD_FAILED))
    .map(({ policy, reason }) => ({ kind: 'guard-failed', message: `${policy}: ${reason}` }));
  if (result.status === 'failed') return problems;

  const modelFailure = log.failureOfAll('model');
  if (modelFailure) {
    problems.push({ kind: 'starved', message: `Its model never answered (${modelFailure}). Run again to retry.` });
  }
  if (log.requests.length === 0 && expectsTraffic()) {
    const mayHaveEscaped = isCommand || log.has('unobserved');
    const cause = mayHaveEscaped
      ? 'Its client may ignore the proxy, or run in another process, and so have gone live.'
      : 'It may be answering from a cache of its own.';
    problems.push({
      kind: mayHaveEscaped ? 'escape' : 'unobserved',
      message: `It made no visible request, although the recording has some for this question. ${cause} If it needs none, set \`allowSilentTrials: true\`.`,
    });
  }
  const { requests } = log;
  const isModel = ({ kind }: LoggedRequest): boolean => kind === 'model';
  const hasNoEvidence = (): boolean => requests.every((request) => isModel(request) || isDownload(request));
  if (isCommand && expectsEvidence && requests.some(isModel) && hasNoEvidence()) {
    problems.push({
      kind: 'unobserved',
      message:
        'It called a model, but asked for no evidence. If it searches, it does so where samefacts cannot see: in a file, a ' +
        'cache, or a client that ignores the proxy. If it need not, set `allowSilentTrials: true`.',
    });
  }
  return problems;
}
