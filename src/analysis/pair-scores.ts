import { sameAnswer } from '../domain/answer.ts';
import { prospectsOf, yesOrNo } from '../kinds/score-answers.ts';
import { NEGLIGIBLE } from '../scoring/clustered-mean.ts';
import type { Possibility, ScorePair } from '../scoring/pairs.ts';
import { differenceScale } from './peers.ts';
import { type ScoredQuestion, scoresIn } from './scored-run.ts';

/** One question, as both sides answered it. */
export type LinePair = readonly [baseline: ScoredQuestion, candidate: ScoredQuestion];

/** Each way that the question could resolve, where the answers and the metric tell what would follow. */
export function possibilitiesOf([from, to]: LinePair, metric: string): Possibility[] | undefined {
  const [before, after] = [from, to].map(({ answers, question }) => prospectsOf(answers, question, metric));
  if (!before || !after) return undefined;
  const scale = differenceScale(metric, from.peers);
  return before.scores.map((score, at) => ({
    difference: scale * ((after.scores[at] as number) - score),
    baseline: before.chances[at] as number,
    candidate: after.chances[at] as number,
  }));
}

/** A table of scores need not say what was answered. */
const isUnknown = ({ answers, statuses }: ScoredQuestion): boolean =>
  answers.some((answer, repeat) => answer === null && statuses[repeat] === 'ok');

/** What the paired test sees: the questions that both sides are scored on. */
export function pairScores(lines: readonly LinePair[], metric: string): ScorePair[] {
  return lines.flatMap(([from, to]) => {
    const [baseline, candidate] = [scoresIn(from, metric), scoresIn(to, metric)];
    if (!baseline || !candidate) return [];
    const possibilities = possibilitiesOf([from, to], metric);
    const same =
      possibilities?.every(({ difference }) => Math.abs(difference) <= NEGLIGIBLE) ??
      (sameAnswer(from.answers, to.answers) && !isUnknown(from));
    return {
      baseline,
      candidate,
      cluster: from.question.cluster,
      same,
      possibilities,
      outcome: yesOrNo(from.question),
    };
  });
}
