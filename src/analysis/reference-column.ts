import type { AnswerValue } from '../domain/answer.ts';
import { InputError, messageOf } from '../domain/errors.ts';
import { tryParseJson } from '../domain/json.ts';
import { counted } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import { kindOf } from '../kinds/index.ts';

/** A table's cell is text: 0.35, 0,35, 35%, or JSON. */
function answerIn(cell: unknown, question: Question): unknown {
  if (typeof cell !== 'string' || kindOf(question).name === 'text') return cell;
  const [, digits, percent] = /^\s*(\d*[.,]?\d+)\s*(%?)\s*$/.exec(cell) ?? [];
  if (digits === undefined) return tryParseJson(cell) ?? cell;
  return Number(digits.replace(',', '.')) / (percent ? 100 : 1);
}

/** The forecasts that a field of the questions holds. A question may leave it blank. `onFault` is told of each that is no forecast. */
export function referenceAnswers(
  questions: readonly Question[],
  field: string,
  onFault: (message: string) => void = () => {},
): { question: Question; answer: AnswerValue }[] {
  const fields = new Set(questions.flatMap(Object.keys));
  if (questions.length > 0 && !fields.has(field)) {
    const own = [...fields].filter((name) => !['id', 'text', 'outcome', 'asOf', 'cluster'].includes(name));
    throw new InputError(`--reference ${field}: no question has that field. ${suggest(field, own)}`);
  }
  return questions.flatMap((question) => {
    const cell = question[field];
    if (cell === undefined || cell === null || /^\s*(-|#?n\/?a|nan|null)?\s*$/i.test(String(cell))) return [];
    try {
      return { question, answer: kindOf(question).readAnswer(answerIn(cell, question), question) };
    } catch (cause) {
      onFault(`question "${question.id}" has ${messageOf(cause)}`);
      return [];
    }
  });
}

/** Only a warning: a stored question keeps its fields, and a day's forecasts must not wait for a market's. */
export function referenceWarnings(questions: readonly Question[], field: string | undefined): string[] {
  const faults: string[] = [];
  if (field !== undefined) referenceAnswers(questions, field, (fault) => faults.push(fault));
  if (faults.length === 0) return [];
  return [`The reference is taken as blank for ${counted(faults.length, 'question')}. Under ${field}: ${faults[0]}`];
}
