import type { AnswerValue } from '../domain/answer.ts';
import { messageOf } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { type Question, visibleQuestion } from '../domain/question.ts';
import type { ScorerInput } from '../domain/scorer.ts';
import { show } from '../kinds/kind.ts';
import type { ResolvedScorer } from './scorers-schema.ts';

interface Score {
  score: number;
  reason: string | undefined;
}

export function answerAsText(answer: AnswerValue): string {
  if (typeof answer !== 'object') return String(answer);
  return JSON.stringify('answer' in answer ? answer.answer : answer);
}

/** autoevals puts its reason under `metadata`, and reports some failures under `error`. */
function readScore(returned: unknown, { higherIsBetter }: ResolvedScorer): Score {
  const { score, reason, metadata, error, ...rest } = isRecord(returned)
    ? returned
    : ({ score: returned } as Record<string, unknown>);
  if (error) throw new Error(messageOf(error));
  if (rest.higherIsBetter === !higherIsBetter)
    throw new Error(
      `A result cannot set the direction. Give the scorer as { run, higherIsBetter: ${!higherIsBetter} }.`,
    );
  if (typeof score !== 'boolean' && !Number.isFinite(score))
    throw new Error(`It returned ${show(returned)}. Return a number, or { score, reason }.`);
  const said = reason ?? (isRecord(metadata) ? metadata.rationale : undefined);
  return { score: Number(score), reason: said === undefined || said === null ? undefined : [said].flat().join('\n') };
}

/** A scorer that takes one `expected` gets each accepted answer in turn, and the best score counts, as it does in F1. */
export async function callScorer(scorer: ResolvedScorer, question: Question, answer: AnswerValue): Promise<Score> {
  const references = question.outcome === undefined ? [undefined] : [question.outcome].flat().map(String);
  const scores: Score[] = [];
  for (const reference of references) {
    let readsExpected = false;
    const input = {
      ...structuredClone({ question: visibleQuestion(question), answer, outcome: question.outcome }),
      input: question.text,
      output: answerAsText(answer),
      get expected() {
        readsExpected = true;
        return reference;
      },
    };
    scores.push(readScore(await scorer.run(input as ScorerInput<'mixed'>), scorer));
    if (!readsExpected) break;
  }
  return scores.reduce((best, one) =>
    (scorer.higherIsBetter ? one.score > best.score : one.score < best.score) ? one : best,
  );
}
