import { answerFields } from '../domain/answer.ts';
import { InputError } from '../domain/errors.ts';
import { isRecord, type JsonObject } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { TrialResult } from '../domain/trial.ts';
import { aggregateAnswers } from '../kinds/aggregate.ts';
import { kindOf } from '../kinds/index.ts';
import { abstentionIn, show, wrongAnswer } from '../kinds/kind.ts';
import { OWN_MEMBERS } from '../kinds/members.ts';
import { isProbability } from '../scoring/sample.ts';

const BLANK = { answer: null, confidence: null, rationale: null, reason: null, details: null };

const ANSWER_FIELDS = ['probability', 'probabilities', 'cdf', 'quantiles', 'answer', 'abstain'];
const MOST_MEMBERS = 1000;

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

/** A result with an answer of its own may keep anything under `members`. */
function isEnsemble(returned: unknown): returned is { members: unknown } {
  return isRecord(returned) && 'members' in returned && !ANSWER_FIELDS.some((field) => field in returned);
}

/** The trial's own answer is only for showing: each configuration aggregates the members by its own rule. */
function readEnsemble({ members: given, ...notes }: { members: unknown }, question: Question): TrialResult {
  if (!Array.isArray(given) || given.length === 0 || given.length > MOST_MEMBERS)
    throw wrongAnswer(`the members ${show(given)}`, `Make \`members\` a list of 1 to ${MOST_MEMBERS} results.`);
  const members = Array.from(given, (member, at) => {
    try {
      return read(member, question);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`as its member ${at} ${error.message}`) : error;
    }
  });
  const answers = members.flatMap(({ answer, confidence }, member) =>
    answer === null ? [] : { member, answer, confidence },
  );
  const answer = aggregateAnswers({ rule: 'by-kind' }, answers, members.length, question);
  const result = read(
    { ...notes, ...(answer === null ? { abstain: members[0]?.reason } : answerFields(answer)) },
    question,
  );
  return { ...result, details: readDetails({ ...result.details, [OWN_MEMBERS]: members }) };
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
  return { answer, confidence, rationale, reason: null, details, status: 'ok' };
}

/** What a pipeline or stage returned. Anything but an answer to the question or an abstention is a failure, never a default. */
export function readResult(returned: unknown, question: Question, who: string): TrialResult {
  try {
    return isEnsemble(returned) ? readEnsemble(returned, question) : read(returned, question);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return failedResult(`${who} returned ${error.message}`);
  }
}
