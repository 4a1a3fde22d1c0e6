import { sideOf } from '../analysis/compare-runs.ts';
import { canBeScored } from '../analysis/marks.ts';
import { scoreRuns } from '../analysis/scored-run.ts';
import { sameJson } from '../domain/json.ts';
import { isSample, type Run } from '../domain/run.ts';
import { type Judgement, judgementKey, markOf, subjectOf } from '../domain/scorer.ts';
import type { Subjects } from '../engine/scorers/run-scorers.ts';
import type { Session } from '../engine/session.ts';
import { historyOf, latestOfEach } from '../history/series.ts';
import { groupBy } from '../scoring/group-by.ts';
import { addJudgements, isJudged } from '../store/judgements.ts';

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

const essenceOf = ({ trial }: Judgement): unknown => [markOf(trial), trial.requestsHash];

/** By subject. */
type Judgements = Map<string, Judgement[]>;

/** A recording published without text has no judge's replies to replay. What each judge last said is all there is. */
function publishedJudgements({ recording, scenario }: Session): Judgement[] {
  if (!recording.bodies.areWithheld) return [];
  const runs = historyOf(recording).filter(({ id }) => isJudged(recording, id));
  const newest = new Set(new Map(runs.map((run) => [run.config, run])).values());
  const said = runs.filter((run) => newest.has(run)).flatMap(({ id }) => recording.runs.loadSoFar(id).judgements ?? []);
  const judges = new Set(said.filter(({ trial }) => markOf(trial).byModel).map(({ scorer }) => scorer));
  const kept = said.filter(({ scorer }) => judges.has(scorer) && scenario.scorers.has(scorer));
  return [...new Map(kept.map((one) => [judgementKey(one), one])).values()];
}

/** `known` holds what has been judged in this command, and gains what is judged here. True if a run's marks changed. */
async function judgeRuns(
  session: Session,
  runs: readonly Run[],
  { known, published }: Record<'known' | 'published', Judgements>,
  offline: boolean,
): Promise<boolean> {
  const subjects = runs.map((run) => subjectsOf(run, session));
  const wanted = new Map(subjects.flatMap((own) => [...own]).filter(([subject]) => !known.has(subject)));
  if (wanted.size > 0 && session.scenario.scorers.size > 0) {
    const { runScorers } = await import('../engine/scorers/run-scorers.ts');
    for (const one of await runScorers(session, wanted, offline))
      known.set(one.subject, [...(known.get(one.subject) ?? []), one]);
  }
  const changed = runs.map((run, at) => {
    const stored = new Map(run.judgements?.map((one) => [judgementKey(one), essenceOf(one)]));
    run.judgements = [...(subjects[at]?.keys() ?? [])].flatMap((subject) => [
      ...(known.get(subject) ?? []),
      ...(published.get(subject) ?? []),
    ]);
    const news = run.judgements.filter((one) => !sameJson(stored.get(judgementKey(one)), essenceOf(one)));
    if (session.recording.writable && run.id > 0) addJudgements(session.recording, run.id, news);
    return news.length > 0;
  });
  return changed.includes(true);
}

/** Gives each run what the scenario's scorers, as they now stand, make of its answers. True if that changed the marks of other runs too. */
export async function applyScorers(given: Session, runs: readonly Run[]): Promise<boolean> {
  const { scenario, recording, study, options } = given;
  if (scenario.scorers.size === 0) return false;
  const published = publishedJudgements(given);
  const scorers = new Map(scenario.scorers);
  for (const name of new Set(published.map(({ scorer }) => scorer))) {
    scorers.delete(name);
    given.warnings.push(
      `"${name}" is not run, as the recording was published without its replies. Its scores are the author's, so a change to it has no effect, and a new answer cannot be scored.`,
    );
  }
  const session = { ...given, scenario: { ...scenario, scorers } };
  const judged = { known: new Map(), published: groupBy(published, ({ subject }) => subject) };
  await judgeRuns(session, runs, judged, options.offline === true);
  // A sample would leave the whole runs with a new scorer's marks on some questions, and the old one's on the rest.
  if (!recording.writable || isSample(session)) return false;

  const others = (headers: Iterable<{ id: number }>): Run[] =>
    [...headers].filter(({ id }) => !runs.some((run) => run.id === id)).map(({ id }) => recording.runs.loadSoFar(id));
  const covered = new Set(runs.flatMap((run) => [...run.citations.keys()]));
  const share = { ...session, questions: session.questions.filter(({ id }) => covered.has(id)) };
  // `check` is offline, and will have to score the accepted runs with this scorer too.
  const accepted = [...recording.runs.accepted().values()].filter(({ config }) =>
    runs.some((run) => run.config === config),
  );
  const gated = scenario.scorers.has(study.gate.metric) ? others(accepted) : [];
  const changedAccepted = await judgeRuns(share, gated, judged, options.offline === true);
  // Or `compare` on the recording alone could set an old scorer's marks against a new one's.
  return (await judgeRuns(share, others(latestOfEach(recording).values()), judged, true)) || changedAccepted;
}
