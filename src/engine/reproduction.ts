import { sameJson } from '../domain/json.ts';
import type { Reproduction, Run, Trial } from '../domain/run.ts';
import { show } from '../kinds/kind.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { Executor } from './executor.ts';
import type { Session } from './session.ts';

const TRIALS_A_CONFIG = 3;

const shown = ({ answer, status }: Trial): string => (answer === null ? status : show(answer));

function faultOf(recorded: Trial, again: Trial): string | undefined {
  const unanswered = again.problems.find(({ kind }) => kind === 'miss' || kind === 'stale');
  if (unanswered) {
    return `${unanswered.message} A request holds something that changes, such as the time or a random id: use \`question.asOf\`, or list the field in \`evidence.ignoreParams\`.`;
  }
  if (again.status === 'failed') return `Offline, it failed: ${again.reason}`;
  if (again.status === recorded.status && sameJson(again.answer, recorded.answer)) return undefined;
  return `From the same replies it gave ${shown(again)}, not ${shown(recorded)}. It depends on something that is not recorded: Math.random, the clock, or a model that is not behind HTTP.`;
}

/** Executes a few of the trials just recorded again, offline, and says which will not reproduce. */
export async function checkReproduction(
  session: Session,
  configs: readonly ResolvedConfig[],
  runs: readonly Run[],
): Promise<Reproduction> {
  const executor = new Executor(session, { live: 'nothing', generation: runs[0]?.generation ?? 0, stores: false });
  const questions = new Map(session.questions.map((question) => [question.id, question]));
  const picked = new Set<number>();
  const checks = configs.flatMap((config, at) => {
    const candidates = runs[at]?.trials.filter(({ status, stage }) => status !== 'failed' && stage === null) ?? [];
    const step = Math.ceil(candidates.length / TRIALS_A_CONFIG);
    const sample = candidates.filter(({ id }, index) => index % step === 0 && !picked.has(id) && picked.add(id));
    const evidence = config.factors.evidence === 'none' ? 'none' : 'exact';
    const strict: ResolvedConfig = { ...config, factors: { ...config.factors, evidence } };
    return sample.map((trial) => ({ config: strict, trial }));
  });
  const check = async ({ config, trial }: (typeof checks)[number]): Promise<string[]> => {
    const question = questions.get(trial.question);
    const again =
      question && (await executor.forQuestion(question).trial({ config, repeat: trial.repeat, member: trial.member }));
    const fault = again && faultOf(trial, again);
    return fault ? [`Question ${trial.question} of "${config.name}" will not reproduce. ${fault}`] : [];
  };
  const faults = await executor.during(() => Promise.all(checks.map(check)));
  return { checked: checks.length, faults: faults.flat() };
}
