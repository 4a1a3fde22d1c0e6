import type { AnswerValue } from '../domain/answer.ts';
import { KIND, type KindName, type Question, type ScenarioKind } from '../domain/question.ts';
import { binary } from './binary/binary.ts';
import { choice } from './choice/choice.ts';
import type { QuestionKind } from './kind.ts';
import { BUILT_IN_METRICS } from './metrics.ts';
import { numeric } from './numeric/numeric.ts';
import { text } from './text/text.ts';

export const KINDS: Record<KindName, QuestionKind> = { binary, choice, numeric, text };

export function kindOf(question: Question): QuestionKind {
  return KINDS[question[KIND] ?? 'binary'];
}

/** The one kind of all these questions, or else `mixed`. */
export function commonKind(questions: readonly Question[]): ScenarioKind {
  const [only = 'binary', ...others] = new Set(questions.map((question) => kindOf(question).name));
  return others.length > 0 ? 'mixed' : only;
}

/** The default first. Across kinds that is the baseline score, which is made to weigh them alike. */
export function metricsOf(kind: ScenarioKind): string[] {
  return kind === 'mixed' ? [...new Set(['baseline', ...BUILT_IN_METRICS])] : Object.keys(KINDS[kind].metrics);
}

/** In a few words. A stored answer may be to an earlier form of the question, and is then shown as it is. */
export function describeAnswer(answer: AnswerValue, question: Question): string {
  const kind = kindOf(question);
  return kind.fits(answer, question) ? kind.describe(answer, question) : JSON.stringify(answer);
}
