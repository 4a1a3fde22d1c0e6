// What the page's script needs to show the answers to a question that is not yes or no.
import type { QuestionRow } from '../../analysis/comparison.ts';
import type { AnswerValue } from '../../domain/answer.ts';
import type { Question } from '../../domain/question.ts';
import { describeAnswer, kindOf } from '../../kinds/index.ts';
import { answerIn, outcomeWords, questionOfRow } from '../content/answers.ts';
import { forecastOf } from '../content/contributions.ts';
import { clip } from '../plain-text.ts';

const LONGEST = 300;

/** For the page, which shows a probability itself. */
function inWords(answer: AnswerValue | null, question: Question): string | number | null {
  return answer === null || typeof answer === 'number' ? answer : clip(describeAnswer(answer, question), LONGEST);
}

/** By configuration, each answer in words and as bars. */
export function listedAnswers(row: QuestionRow, configs: readonly string[]): object {
  if (!row.kind) return {};
  const question = questionOfRow(row);
  const answers = configs.map((name) => answerIn(forecastOf(row, name)));
  const bars = kindOf(question).bars?.({ ...question, outcome: row.outcome ?? undefined });
  const heights = (answer: AnswerValue | null): number[] | null =>
    bars && answer !== null ? bars.heights(answer).map((height) => Number(height.toPrecision(3))) : null;
  return {
    kind: row.kind,
    outcome: row.outcome === null ? null : clip(outcomeWords(row.outcome, row.kind), LONGEST),
    answers: answers.map((answer) => inWords(answer, question)),
    ...(bars && { bars: { labels: bars.labels, happened: bars.happened, heights: answers.map(heights) } }),
  };
}
