import type { Problem, TrialResult } from '../domain/run.ts';
import { GUARD_FAILED } from '../guards/findings.ts';
import type { TrialTraffic } from '../traffic/trial-traffic.ts';

export interface Circumstances {
  result: TrialResult;
  /** Whether the recording says that this trial ought to have made requests. */
  expectsTraffic(): boolean;
  /** Whether its configuration gives it any evidence to ask for. */
  expectsEvidence: boolean;
  /** Whether it ran code whose traffic could bypass interception. */
  isCommand: boolean;
}

/** The problems that show only once a trial has ended. */
export function endProblems(
  { log, guard }: TrialTraffic,
  { result, expectsTraffic, expectsEvidence, isCommand }: Circumstances,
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
  if (isCommand && expectsEvidence && requests.length > 0 && requests.every(({ kind }) => kind === 'model')) {
    problems.push({
      kind: 'unobserved',
      message:
        'It called a model, but asked for no evidence. If it searches, it does so where samefacts cannot see: in a file, a ' +
        'cache, or a client that ignores the proxy. If it need not, set `allowSilentTrials: true`.',
    });
  }
  return problems;
}
