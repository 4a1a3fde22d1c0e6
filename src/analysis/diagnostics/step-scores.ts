import type { Question } from '../../domain/question.ts';
import type { Forecast, Run } from '../../domain/run.ts';
import { answering, memberTrials } from '../../history/member-trials.ts';
import { kindOf, metricsOf } from '../../kinds/index.ts';
import { hasMetric, scoreAnswers, yesOrNo } from '../../kinds/score-answers.ts';
import { clusteredMean } from '../../scoring/clustered-mean.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { mean } from '../../scoring/moments.ts';
import { intoClusters } from '../../scoring/pairs.ts';
import { tooFew } from '../../scoring/small-samples.ts';
import type { StepScore } from './diagnostics.ts';

/** A resolved question: for each repeat and each step, the scores of the answers that then stood. */
interface Course {
  question: Question;
  outcome: number | undefined;
  cluster: string | undefined;
  repeats: Record<string, number[]>[][];
}

/** Only forecasts that went through every step, so that all steps are scored on the same ones. */
function coursesOf(run: Run, questions: Map<string, Question>, metric: string): Course[] {
  const membersOf = memberTrials(run);
  const stepsOf = (forecast: Forecast, question: Question): Course['repeats'] => {
    const { status, aggregate, stages } = forecast;
    const panel = answering(membersOf(forecast)).map(({ answer }) => answer);
    const isWhole =
      status === 'ok' && panel.length > 0 && run.factors.stages.every(({ name }, at) => stages[at]?.stage === name);
    if (!isWhole || aggregate === null || !kindOf(question).fits(aggregate, question)) return [];
    return [
      [panel, [aggregate], ...stages.map(({ answer }) => [answer])].map((answers) => scoreAnswers(answers, question)),
    ];
  };
  return [...groupBy(run.forecasts, ({ question }) => question)].flatMap(([id, forecasts]) => {
    const question = questions.get(id);
    if (question?.outcome === undefined || !hasMetric(question, metric)) return [];
    const repeats = forecasts.flatMap((forecast) => stepsOf(forecast, question));
    return repeats.length === 0 ? [] : [{ question, outcome: yesOrNo(question), cluster: question.cluster, repeats }];
  });
}

function scoreAt({ repeats }: Course, step: number, metric: string): number {
  return mean(repeats.map((steps) => mean(steps[step]?.[metric] ?? [])));
}

/** Scores the members, their aggregate and each stage of a run that has stages, each against the step before. */
export function stepScores(run: Run, questions: Map<string, Question>): StepScore[] {
  const metrics = metricsOf(run.study.kind ?? 'binary');
  const [metric = ''] = metrics;
  const courses = run.factors.stages.length > 0 ? coursesOf(run, questions, metric) : [];
  if (courses.length === 0) return [];
  // A step has no peers.
  const shared = metrics.filter(
    (name) => name !== 'peer' && courses.every(({ question }) => hasMetric(question, name)),
  );
  const clusters = intoClusters(courses);
  return ['members', 'aggregate', ...run.factors.stages.map(({ name }) => name)].map((step, at) => {
    const gain = (course: Course): number => scoreAt(course, at, metric) - scoreAt(course, at - 1, metric);
    const change = at === 0 ? undefined : clusteredMean(clusters.map((cluster) => cluster.map(gain)));
    const scores = Object.fromEntries(shared.map((name) => [name, mean(courses.map((one) => scoreAt(one, at, name)))]));
    return {
      config: run.config,
      step,
      questions: courses.length,
      metric,
      scores,
      brier: scores.brier ?? null,
      logScore: scores.log ?? null,
      change: change?.mean ?? null,
      interval: change && !tooFew(clusters) ? change.interval : null,
    };
  });
}
