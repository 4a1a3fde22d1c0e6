import type { Run } from '../domain/run.ts';
import { answerId, markOf, subjectOf } from '../domain/scorer.ts';
import type { Study } from '../domain/study.ts';
import type { Scoring } from './side.ts';

const own = <Value>(record: Record<string, Value> | undefined, key: string): Value | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** A run's judgements and the study's labels, found by the answer that they are about. */
export function scoringOf(
  { config, forecasts, judgements = [] }: Run,
  { scorers }: Study,
  metric: string,
): Scoring | undefined {
  if (!scorers) return undefined;
  const marks = new Map(judgements.map(({ scorer, subject, trial }) => [subject + scorer, markOf(trial)]));
  const uncalibrated = new Map(forecasts.map(({ question, repeat, answer }) => [`${repeat} ${question}`, answer]));
  return {
    scorers,
    metric,
    markOf: (scorer, { question, answer }) =>
      answer === null ? undefined : marks.get(subjectOf(question, answer) + scorer),
    labelOf(scorer, { question: { id }, repeat }) {
      const labels = scorers[scorer]?.labels;
      const byAnswer = own(labels?.byAnswer, id)?.[answerId(id, uncalibrated.get(`${repeat} ${id}`) ?? null)];
      return byAnswer ?? own(own(labels?.byConfig, id), config.normalize());
    },
    isSampled: (scorer, { id }) => own(scorers[scorer]?.labels?.byAnswer, id) !== undefined,
  };
}
