import type { AnswerValue } from '../domain/answer.ts';
import type { Outcome, Question } from '../domain/question.ts';
import { LOG_CLIP } from '../scoring/loss.ts';
import type { Distribution, Scorer } from './kind.ts';

interface Points {
  /** For one unit of natural logarithm. */
  baseline(question: Question): number;
  peer: number;
}

/**
 * The scores that read only the chance m given to what happened: -ln m, and Metaculus's two. `baseline` sets ln m
 * against no opinion. `peer` is here ln m alone, in points: see `againstPeers`.
 */
export function logScores<Answer extends AnswerValue>(
  distribution: Distribution<Answer>,
  points: Points,
): Record<'log' | 'baseline' | 'peer', Scorer<Answer>> {
  const logOf = (chances: number[], question: Question) => (outcome: Outcome) =>
    Math.log(Math.max(LOG_CLIP, chances[distribution.indexOf(outcome, question)] as number));
  const scaled =
    (factor: number): Scorer<Answer> =>
    (answer, question) => {
      const log = logOf(distribution.chances(answer, question), question);
      return (outcome) => factor * log(outcome) + 0;
    };
  return {
    log: scaled(-1),
    baseline(answer, question) {
      const own = logOf(distribution.chances(answer, question), question);
      const even = logOf(distribution.evenChances(question), question);
      return (outcome) => points.baseline(question) * (own(outcome) - even(outcome));
    },
    peer: scaled(points.peer),
  };
}

/** A score less the mean of the others', given the mean over all `count` sides, its own included. */
export function againstPeers(score: number, mean: number, count: number): number {
  return ((score - mean) * count) / (count - 1);
}
