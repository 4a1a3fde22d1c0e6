import type { TextAnswer } from '../../domain/answer.ts';
import { InputError } from '../../domain/errors.ts';
import { canonicalJson, isRecord, type Json } from '../../domain/json.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { type MemberAnswer, type QuestionKind, type Scorer, show, wrongAnswer } from '../kind.ts';
import { exactMatch, f1, wordsOf } from './squad.ts';

type Answer = string | TextAnswer;

export const textOf = (answer: Answer): string => (typeof answer === 'string' ? answer : canonicalJson(answer.answer));

/** Answers that exact match cannot tell apart are one vote. But "A" has no words, and in "-1.5" or JSON the signs matter. */
function ballotOf(answer: Answer): string {
  const plain = textOf(answer).trim().toLowerCase();
  if (typeof answer !== 'string') return textOf(answer);
  const numbers = plain.replace(/(?<=\d),(?=\d{3})/g, '').match(/-?\d+(\.\d+)?/g) ?? [];
  return [wordsOf(plain).join(' ') || plain, ...numbers].join('\n');
}

const bestOverReferences =
  (score: typeof f1): Scorer<Answer> =>
  (answer) =>
  (outcome) => {
    const words = wordsOf(textOf(answer));
    return Math.max(...[outcome].flat().map((reference) => score(words, wordsOf(String(reference)))));
  };

/** The answer with the largest share, in the words of the first member that gave it. The first wins a tie, too. */
function vote(
  members: readonly MemberAnswer<Answer>[],
  shareOf: (voters: MemberAnswer<Answer>[]) => number,
): Answer | null {
  let winner: { answer: Answer | null; share: number } = { answer: null, share: 0 };
  for (const voters of groupBy(members, ({ answer }) => ballotOf(answer)).values()) {
    const share = shareOf(voters);
    if (share > winner.share + 1e-12) winner = { answer: voters[0]?.answer ?? null, share };
  }
  return winner.answer;
}

function asJson(value: unknown): Json | undefined {
  try {
    return JSON.parse(JSON.stringify(value)) ?? undefined;
  } catch {
    return undefined;
  }
}

export const text: QuestionKind<Answer> = {
  name: 'text',
  readFields: () => ({}),
  readOutcome(value) {
    const accepted = [value].flat();
    if (accepted.length === 0 || !accepted.every((one) => ['string', 'number', 'boolean'].includes(typeof one)))
      throw new InputError(`the outcome ${show(value)} is not text. Give the accepted answer, or a list of them.`);
    return Array.isArray(value) ? value.map(String) : String(value);
  },
  readAnswer(returned) {
    if (typeof returned === 'string') return returned;
    const answer = isRecord(returned) ? asJson(returned.answer) : undefined;
    if (answer !== undefined) return typeof answer === 'string' ? answer : { answer };
    const fix = 'Return a string, { answer } with any JSON, or { abstain: reason }.';
    throw wrongAnswer(`${show(returned)} to a text question`, fix);
  },
  fits: (answer) => typeof answer === 'string' || (typeof answer === 'object' && 'answer' in answer),

  rules: ['majority', 'mean', 'weighted', 'confidence-weighted', 'single'],
  /** An answer's share of the vote is the rule's mean of who gave it. */
  combine: (rule, members) =>
    vote(members, (voters) => {
      if (rule.name === 'majority') return voters.length;
      return rule.combine(members.map((one) => ({ ...one, probability: Number(voters.includes(one)) }))) ?? 0;
    }),

  metrics: { exact: bestOverReferences(exactMatch), f1: bestOverReferences(f1) },
  noOpinion: () => null,
  noOpinionIs: 'wrong',
  certainAndWrong: () => null,

  typical: (answers) =>
    vote(
      answers.map((answer, member) => ({ answer, member })),
      (voters) => voters.length,
    ) as Answer,
  describe: textOf,
  describeOutcome: (outcome) => [outcome].flat().join(' | '),
};
