import type { AnswerValue } from '../domain/answer.ts';
import { InputError, messageOf } from '../domain/errors.ts';
import type { KindName, Question } from '../domain/question.ts';
import { type Aggregation, aggregate, type BoundRule, bindRule, type NamedRule } from '../scoring/aggregation.ts';
import { KINDS, kindOf } from './index.ts';
import type { MemberAnswer } from './kind.ts';

/** The rule that an aggregation gives one kind of question. It throws unless that suits the kind and the ensemble. */
export function ruleFor(
  spec: NamedRule,
  kind: KindName,
  memberCount: number | undefined,
  place = 'aggregation',
): BoundRule {
  const { rules } = KINDS[kind];
  const own = typeof spec === 'object' && spec.rule === 'by-kind' ? ((spec[kind] ?? rules[0]) as NamedRule) : spec;
  const rule = bindRule(own, memberCount, place);
  if (!rules.includes(rule.name)) {
    const forMixed = `For several kinds, give { rule: 'by-kind', ${kind}: '${rules[0]}', ... }.`;
    const fix = `Use one of: ${rules.join(', ')}. ${forMixed}`;
    throw new InputError(`${place}: the rule "${rule.name}" does not suit ${kind} questions. ${fix}`);
  }
  if (kind !== 'binary' && (rule.options.base ?? 0.5) !== 0.5)
    throw new InputError(`${place}: a base rate has no meaning for ${kind} questions. Remove it.`);
  return rule;
}

function byFunction(
  combine: (answers: never) => unknown,
  members: readonly MemberAnswer[],
  question: Question,
): AnswerValue {
  const returned = combine(structuredClone(members.map(({ answer }) => answer)) as never);
  try {
    return kindOf(question).readAnswer(returned, question);
  } catch (error) {
    throw new InputError(`The aggregation function returned ${messageOf(error)}`, { cause: error });
  }
}

/** One answer from the members', or null where every member that the rule listens to abstained. */
export function aggregateAnswers(
  spec: Aggregation,
  members: readonly MemberAnswer[],
  memberCount: number,
  question: Question,
): AnswerValue | null {
  if (members.length === 0) return null;
  const kind = kindOf(question);
  if (typeof spec !== 'function') return kind.combine(ruleFor(spec, kind.name, memberCount), members, question);
  if (kind.name !== 'binary') return byFunction(spec, members, question);
  return aggregate(
    spec,
    members.map(({ answer }) => answer as number),
  );
}
