import { sideOf } from '../analysis/compare-runs.ts';
import { canBeScored } from '../analysis/marks.ts';
import { scoreRuns } from '../analysis/scored-run.ts';
import { sameJson } from '../domain/json.ts';
import type { Run } from '../domain/run.ts';
import { type Judgement, markOf, subjectOf } from '../domain/scorer.ts';
import type { Subjects } from '../engine/scorers/run-scorers.ts';
import type { Session } from '../engine/session.ts';
import { latestOfEach } from '../history/series.ts';
import { addJudgements } from '../store/judgements.ts';

/** A valid run's answers as the built-in metrics see them: calibrated, and with stand-ins for abstentions. */
function subjectsOf(run: Run, { questions, study }: Session): Subjects {
  const side = { ...sideOf(run, { study }), scoring: undefined };
  const subjects: Subjects = new Map();
  for (const { lines, reasons } of scoreRuns([side], questions, study.onFailure)) {
    for (const { question, answers } of reasons.length > 0 ? [] : lines.values()) {
      if (!canBeScored(question)) continue;
      for (const answer of answers)
        if (answer !== null) subjects.set(subjectOf(question, answer), { question, answer });
    }
  }
  return subjects;
}

const keyOf = ({ scorer, subject }: Judgement): string => subject + scorer;
const essenceOf = ({ trial }: Judgement): unknown => [markOf(trial), trial.requestsHash];

/** `known` holds what has been judged in this command, and gains what is judged here. */
async function judgeRuns(
  session: Session,
  runs: readonly Run[],
  known: Map<string, Judgement[]>,
  offline: boolean,
): Promise<void> {
  const subjects = runs.map((run) => subjectsOf(run, session));
  const wanted = new Map(subjects.flatMap((own) => [...own]).filter(([subject]) => !known.has(subject)));
  if (wanted.size > 0) {
    const { runScorers } = await import('../engine/scorers/run-scorers.ts');
    for (const one of await runScorers(session, wanted, offline))
      known.set(one.subject, [...(known.get(one.subject) ?? []), one]);
  }
  for (const [at, run] of runs.entries()) {
    const stored = new Map(run.judgements?.map((one) => [keyOf(one), essenceOf(one)]));
    run.judgements = [...(subjects[at]?.keys() ?? [])].flatMap((subject) => known.get(subject) ?? []);
    const news = run.judgements.filter((one) => !sameJson(stored.get(keyOf(one)), essenceOf(one)));
    if (session.recording.writable && run.id > 0) addJudgements(session.recording, run.id, news);
  }
}

/** Gives each run what the scenario's scorers, as they now stand, make of its answers. */
export async function applyScorers(session: Session, runs: readonly Run[]): Promise<void> {
  const { scenario, recording, study, options } = session;
  if (scenario.scorers.size === 0) return;
  const known = new Map<string, Judgement[]>();
  await judgeRuns(session, runs, known, options.offline === true);
  if (!recording.writable) return;

  const others = (headers: Iterable<{ id: number }>): Run[] =>
    [...headers].filter(({ id }) => !runs.some((run) => run.id === id)).map(({ id }) => recording.runs.loadSoFar(id));
  const covered = new Set(runs.flatMap((run) => [...run.citations.keys()]));
  const share = { ...session, questions: session.questions.filter(({ id }) => covered.has(id)) };
  // `check` is offline, and will have to score the accepted runs with this scorer too.
  const accepted = [...recording.runs.accepted().values()].filter(({ config }) =>
    runs.some((run) => run.config === config),
  );
  if (scenario.scorers.has(study.gate.metric))
    await judgeRuns(share, others(accepted), known, options.offline === true);
  // Or `compare` on the recording alone could set an old scorer's marks against a new one's.
  await judgeRuns(share, others(latestOfEach(recording).values()), known, true);
}
