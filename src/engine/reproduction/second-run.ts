import type { Question } from '../../domain/question.ts';
import type { LoggedRequest, Trial } from '../../domain/trial.ts';
import { Executor, type ExecutorOptions } from '../executor.ts';
import type { Session } from '../session.ts';
import type { TrialSpec } from '../trial-spec.ts';

/** A trial that a command has executed, with what it takes to execute it again. */
export interface FirstRun {
  question: Question;
  spec: TrialSpec;
  trial: Trial;
}

export interface SecondRun extends FirstRun {
  again: Trial;
  requests: LoggedRequest[];
}

/** Executes trials again in the same process, offline and one at a time, so that nothing is filed under another. */
export function runAgain(
  session: Session,
  trials: readonly FirstRun[],
  options: Pick<ExecutorOptions, 'generation' | 'proves'>,
): Promise<SecondRun[]> {
  const rerun = options.proves ? 'proved' : 'probed';
  const executor = new Executor(session, { ...options, rerun, live: 'nothing', stores: false });
  return executor.during(async () => {
    const runs: SecondRun[] = [];
    for (const first of trials) {
      const again = await executor.forQuestion(first.question).trial(first.spec);
      runs.push({ ...first, again, requests: session.recording.trials.requests(again.id) });
    }
    return runs;
  });
}
