import type { Question } from '../../domain/question.ts';
import type { Run } from '../../domain/run.ts';
import { memberTrials } from '../../history/member-trials.ts';
import { clusteredMean } from '../../scoring/clustered-mean.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Metric } from '../../scoring/loss.ts';
import { mean } from '../../scoring/moments.ts';
import { intoClusters, meanLoss } from '../../scoring/pairs.ts';
import { tooFew } from '../../scoring/small-samples.ts';
import type { StepScore } from './diagnostics.ts';

/** A resolved question: for each repeat, the probabilities that stood after each step. */
interface Course {
  outcome: number;
  cluster: string | undefined;
  repeats: number[][][];
}

/** Only forecasts that went through every step, so that all steps are scored on the same ones. */
function coursesOf(run: Run, questions: Map<string, Question>): Course[] {
  const membersOf = memberTrials(run);
  return [...groupBy(run.forecasts, ({ question }) => question)].flatMap(([id, forecasts]) => {
    const { outcome, cluster } = questions.get(id) ?? {};
    const repeats = forecasts.flatMap((forecast) => {
      const { status, aggregate, stages } = forecast;
      const panel = membersOf(forecast).flatMap(({ probability }) => probability ?? []);
      const whole =
        status === 'ok' && panel.length > 0 && run.factors.stages.every(({ name }, at) => stages[at]?.stage === name);
      return whole && aggregate !== null
        ? [[panel, [aggregate], ...stages.map(({ probability }) => [probability])]]
        : [];
    });
    return outcome === undefined || repeats.length === 0 ? [] : [{ outcome, cluster, repeats }];
  });
}

function lossAt({ repeats, outcome }: Course, step: number, metric: Metric): number {
  return mean(repeats.map((steps) => meanLoss(steps[step] ?? [], outcome, metric)));
}

/** Scores the members, their aggregate and each stage of a run that has stages, each against the step before. */
export function stepScores(run: Run, questions: Map<string, Question>): StepScore[] {
  const courses = run.factors.stages.length > 0 ? coursesOf(run, questions) : [];
  if (courses.length === 0) return [];
  const clusters = intoClusters(courses);
  return ['members', 'aggregate', ...run.factors.stages.map(({ name }) => name)].map((step, at) => {
    const gain = (course: Course): number => lossAt(course, at, 'brier') - lossAt(course, at - 1, 'brier');
    const change = at === 0 ? undefined : clusteredMean(clusters.map((cluster) => cluster.map(gain)));
    return {
      config: run.config,
      step,
      questions: courses.length,
      brier: mean(courses.map((course) => lossAt(course, at, 'brier'))),
      logScore: mean(courses.map((course) => lossAt(course, at, 'log'))),
      change: change?.mean ?? null,
      interval: change && !tooFew(clusters) ? change.interval : null,
    };
  });
}
