import { debateConduct } from '../analysis/diagnostics/debate-conduct.ts';
import type { Diagnostics } from '../analysis/diagnostics/diagnostics.ts';
import { memberAgreement } from '../analysis/diagnostics/member-agreement.ts';
import { summariseSupport } from '../analysis/diagnostics/rationale-support.ts';
import { stepScores } from '../analysis/diagnostics/step-scores.ts';
import { warningsAbout } from '../analysis/diagnostics/warnings.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast, Run } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';
import { canBeJudged, judgeRationales } from './judge-rationales.ts';

const WITHOUT_TEXT =
  "The recording was published without its documents' text. Scores and intervals are exact. What is judged from text may differ from the author's report: leakage within a reply, and whether the pool covers a search well enough for a verdict.";

/** Trials end in any order, and neither a sum nor an example may depend on it. A forecast's stages are in order of id. */
function inOrder(run: Run): Run {
  const byPlace = (a: Forecast | Trial, b: Forecast | Trial): number =>
    Number(a.question > b.question) - Number(a.question < b.question) || a.repeat - b.repeat;
  const turnOf = ({ stage, member, id }: Trial): number => (stage === null ? member : run.factors.members + id);
  return {
    ...run,
    forecasts: run.forecasts.toSorted(byPlace),
    trials: run.trials.toSorted((a, b) => byPlace(a, b) || turnOf(a) - turnOf(b)),
  };
}

/** What the members, stages and rationales of these runs show. It reads no document unless a trial has a rationale. */
export function diagnose(recording: Recording, given: Run[], questions: Question[]): Diagnostics {
  const runs = given.map(inOrder);
  const byId = new Map(questions.map((question) => [question.id, question]));
  // A run that is not stored keeps no record of what it was served.
  const stored = runs.filter(({ id }) => id !== 0 && !recording.bodies.areWithheld);
  const supports = judgeRationales(recording, stored, questions);
  const debates = runs.map((run) => ({ config: run.config, ...debateConduct(run) }));
  const findings = {
    members: runs.flatMap((run) => memberAgreement(run, byId) ?? []),
    steps: runs.flatMap((run) => stepScores(run, byId)),
    debates: debates.flatMap(({ rows }) => rows),
    support: stored.flatMap(({ config, trials }) => {
      const byStep = groupBy(trials.filter(canBeJudged), ({ stage }) => stage ?? 'members');
      return [...byStep].map(([step, written]) => summariseSupport(config, step, written, supports));
    }),
  };
  const unreadable = debates.flatMap(({ config, unreadable }) =>
    unreadable.map(
      (step) =>
        `In "${config}" (${step}), details.debate is not a list of { side, probability, evidence }, so it was not read.`,
    ),
  );
  return {
    ...findings,
    warnings: [...warningsAbout(findings), ...unreadable, ...(recording.bodies.areWithheld ? [WITHOUT_TEXT] : [])],
  };
}
