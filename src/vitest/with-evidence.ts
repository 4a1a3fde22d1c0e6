import * as z from 'zod';
import type { EvidenceOptions } from '../commands/open-evidence.ts';
import type { VisibleQuestion } from '../domain/question.ts';
import type { Problem } from '../domain/trial.ts';
import { functionOf, knownKeys, validate } from '../domain/validate.ts';
import { modeSchema, openFrozen } from '../engine/open-frozen.ts';
import type { ScenarioSource } from '../scenario/load-scenario.ts';
import { IgnoredHosts } from '../traffic/gateway/ignored-hosts.ts';
import { intercept } from '../traffic/interception.ts';
import { LiveClient } from '../traffic/live/live-client.ts';
import { MissError, type Sample } from '../traffic/serve/frozen-recording.ts';
import { inContext, type TrialContext } from '../traffic/trial-context.ts';
import { UnattributedRequests } from '../traffic/unattributed-requests.ts';

export interface WithEvidenceOptions extends EvidenceOptions, Sample {
  /** Hosts that are really called, such as the test's own stand-in model. */
  liveHosts?: string[] | undefined;
}

const index = z.int().min(0).optional();
const optionsSchema = knownKeys({
  mode: modeSchema,
  repeat: index,
  member: index,
  liveHosts: z.array(z.string()).optional(),
});

const FAILING_KINDS: Problem['kind'][] = ['miss', 'stale', 'escape'];

function withLiveHosts(live: IgnoredHosts, trial: TrialContext): TrialContext {
  return {
    respond: (request, options) =>
      live.covers(request.url) ? live.pass(request, options?.signal) : trial.respond(request, options),
    admitSocket: (host, port) => live.coversSocket(host, port) || trial.admitSocket(host, port),
    report: (problem) => trial.report(problem),
    track: (work) => trial.track(work),
    stop: (error) => trial.stop(error),
  };
}

/**
 * Runs `work` with its searches, other requests and model calls answered from one question of a recording. It rejects
 * if anything was missed, even when `work` caught the error.
 *
 * @example
 * const forecast = await withEvidence('rates.db', 'fed-2024-09', (question) => agent(question.text));
 */
export async function withEvidence<Result>(
  source: ScenarioSource,
  question: string,
  work: (question: VisibleQuestion) => Result | Promise<Result>,
  options: WithEvidenceOptions = {},
): Promise<Result> {
  validate(functionOf("give a recording, a question's id, and then a function"), work, 'withEvidence');
  const { mode, liveHosts, ...sample } = validate(optionsSchema, options, 'withEvidence');
  const frozen = await openFrozen(source, mode);
  const client = new LiveClient();
  const live = new IgnoredHosts(liveHosts, client);
  const unattributed = new UnattributedRequests();
  unattributed.ignore(new IgnoredHosts(frozen.settings.ignoreHosts));
  const release = intercept(withLiveHosts(live, unattributed));
  try {
    const { traffic, problems } = frozen.trial(question, sample);
    const running = inContext(withLiveHosts(live, traffic), async () => work(frozen.question(question)));
    const cause = await running.then(
      () => undefined,
      (error: unknown) => error,
    );
    await traffic.settle();
    const all = [...problems(), ...unattributed.takeProblems()];
    for (const { kind, message } of all) if (!FAILING_KINDS.includes(kind)) process.emitWarning(message, 'samefacts');
    const failing = all.filter(({ kind }) => FAILING_KINDS.includes(kind)).map(({ message }) => message);
    if (failing.length > 0) throw new MissError(`Question "${question}": ${failing.join('\n')}`, { cause });
    return await running;
  } finally {
    release();
    frozen.recording.close();
    await client.close();
  }
}
