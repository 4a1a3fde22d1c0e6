import type { AnswerValue } from '../../domain/answer.ts';
import { InputError } from '../../domain/errors.ts';
import type { Stage } from '../../domain/pipeline.ts';
import type { Progress } from '../../domain/progress.ts';
import { type Question, withKind } from '../../domain/question.ts';
import { type Judgement, markOf, scorerStage } from '../../domain/scorer.ts';
import type { Trial } from '../../domain/trial.ts';
import type { ResolvedConfig } from '../../scenario/resolve-configs.ts';
import { callScorer } from '../../scorers/call-scorer.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { DEFAULT_CONCURRENCY, Executor, type QuestionTrials } from '../executor.ts';
import type { Session } from '../session.ts';
import { ScorerInspector } from './scorer-inspector.ts';

/** By `subjectOf`. */
export type Subjects = Map<string, { question: Question; answer: AnswerValue }>;

/** A reply that a scorer cannot read is frozen like any other, so each later command may draw one more. */
const MOST_SAMPLES = 4;

/** A scorer that has failed this often, and never once worked, is not paid for the rest. */
const HOPELESS_AFTER = 20;

/** Stands where a trial's configuration would. It is the same whoever answered. */
const NO_CONFIG: ResolvedConfig = {
  name: 'the scorers',
  aggregation: 'single',
  guards: undefined,
  factors: {
    ...{ model: '', prompt: '', params: {}, members: 1, aggregation: { rule: 'single' } },
    ...{ stages: [], calibration: null, evidence: 'exact', guards: null },
  },
};

/** To the engine, a scorer is a stage that is handed a subject and answers with its score. */
function scoringSession(session: Session, subjects: Subjects, givenUp: ReadonlyMap<string, string>): Session {
  const { scenario } = session;
  const stages = [...scenario.scorers].map(([name, scorer]): [string, Stage] => {
    const stage: Stage<'text'> = async ({ aggregate }) => {
      if (givenUp.has(name)) throw new Error(givenUp.get(name));
      const { question, answer } = subjects.get(aggregate as string) as { question: Question; answer: AnswerValue };
      const { score, reason } = await callScorer(scorer, question, answer);
      return { answer: score, rationale: reason };
    };
    return [scorerStage(name), stage as unknown as Stage];
  });
  const inspector = new ScorerInspector({ ...scenario.settings.evidence, redact: scenario.inspector.rules });
  const pipeline = { isCommand: false, run: () => undefined, close: async () => {} };
  return { ...session, pipeline, scenario: { ...scenario, stages: new Map(stages), inspector } };
}

function failedOnOldReplies(trial: Trial): boolean {
  const { live, replayed, stale } = trial.tally.modelCalls;
  return markOf(trial).score === null && replayed > 0 && live + stale === 0;
}

async function judge(trials: QuestionTrials, scorer: string, subject: string): Promise<Judgement> {
  const stage = { name: scorerStage(scorer), input: { answer: subject, aggregate: subject, members: [], earlier: [] } };
  const sample = (repeat: number): Promise<Trial> => trials.trial({ config: NO_CONFIG, repeat, member: 0, stage });
  let trial = await sample(0);
  for (let repeat = 1; repeat < MOST_SAMPLES && failedOnOldReplies(trial); repeat++) {
    const next = await sample(repeat);
    if (markOf(next).stale) break;
    trial = next;
  }
  return { scorer, subject, trial };
}

/** Runs every scorer once on each subject. Their calls are served from the recording, and unless `offline` go live. */
export async function runScorers(session: Session, subjects: Subjects, offline: boolean): Promise<Judgement[]> {
  const { recording, scenario, options } = session;
  const names = [...scenario.scorers.keys()];
  const progress: Progress = { done: 0, total: subjects.size * names.length, liveCalls: 0, failed: 0 };
  const isLive = !offline && recording.writable;
  const givenUp = new Map<string, string>();
  const failuresAtFirst = new Map(isLive ? names.map((name) => [name, 0]) : []);
  const watch = ({ scorer, trial }: Judgement): void => {
    const [{ score, reason }, failures] = [markOf(trial), failuresAtFirst.get(scorer)];
    if (failures === undefined) return;
    failuresAtFirst.set(scorer, failures + 1);
    if (score === null && failures + 1 === HOPELESS_AFTER)
      givenUp.set(scorer, `It was given up after ${HOPELESS_AFTER} failures, such as: ${reason}`);
    if (score !== null) failuresAtFirst.delete(scorer);
  };
  const executor = new Executor(scoringSession(session, subjects, givenUp), {
    live: isLive ? 'all' : 'nothing',
    // New samples of the pipeline are no reason to judge the same answer anew.
    generation: 0,
    stores: recording.writable,
    onLiveCall: () => progress.liveCalls++,
  });

  const judgements: Judgement[] = [];
  // In the order of their hashes, so that not even the order of calls tells the configurations apart.
  const queue = groupBy(
    [...subjects].sort(([a], [b]) => (a < b ? -1 : 1)),
    ([, { question }]) => question.id,
  ).values();
  const worker = async (): Promise<void> => {
    for (const own of queue) {
      const [[, { question }]] = own as [(typeof own)[number]];
      const trials = executor.forQuestion(withKind(question, 'text'));
      const made = await Promise.all(own.flatMap(([subject]) => names.map((name) => judge(trials, name, subject))));
      judgements.push(...made);
      made.forEach(watch);
      progress.done += made.length;
      progress.failed += made.filter(({ trial }) => trial.status === 'failed').length;
      options.onProgress?.({ ...progress });
    }
  };
  await executor.during(() => Promise.all(Array.from({ length: options.concurrency ?? DEFAULT_CONCURRENCY }, worker)));
  const [stray] = [...executor.problems, ...session.unattributed.takeProblems()].filter(
    ({ kind }) => kind === 'escape',
  );
  if (stray) throw new InputError(`${scenario.place}: scorers: ${stray.message}`);
  return judgements;
}
