import { InputError } from '../domain/errors.ts';
import { isRecord, type JsonObject } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { TrialResult } from '../domain/run.ts';
import { kindOf } from '../kinds/index.ts';
import { abstentionIn, show, wrongAnswer } from '../kinds/kind.ts';
import { isProbability } from '../scoring/sample.ts';

const BLANK = { answer: null, confidence: null, rationale: null, reason: null, details: null };

export function failedResult(reason: string): TrialResult {
  return { ...BLANK, status: 'failed', reason };
}

function readDetails(details: unknown): JsonObject | null {
  if (details === undefined || details === null) return null;
  try {
    if (isRecord(details)) return JSON.parse(JSON.stringify(details));
  } catch {
    // It holds itself, or a BigInt.
  }
  throw wrongAnswer('details that are not JSON', 'Make `details` a plain object.');
}

function read(returned: unknown, question: Question): TrialResult {
  const { rationale = null, confidence = null, ...fields } = isRecord(returned) ? returned : {};
  const details = readDetails(fields.details);
  const reason = abstentionIn(returned);
  if (reason !== undefined) return { ...BLANK, status: 'abstained', reason, details };
  const answer = kindOf(question).readAnswer(returned, question);
  if (confidence !== null && !isProbability(confidence))
    throw wrongAnswer(`the confidence ${show(confidence)}`, 'Make it a number from 0 to 1, or put it under `details`.');
  if (rationale !== null && typeof rationale !== 'string')
    throw wrongAnswer(`the rationale ${show(rationale)}`, 'Make it text.');
  return { ...BLANK, status: 'ok', answer, confidence, rationale, details };
}

/** What a pipeline or stage returned. Anything but an answer to the question or an abstention is a failure, never a default. */
export function readResult(returned: unknown, question: Question, who: string): TrialResult {
  try {
    return read(returned, question);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return failedResult(`${who} returned ${error.message}`);
  }
}
