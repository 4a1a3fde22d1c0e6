import type { Side, SideForecast } from '../analysis/side.ts';
import { InputError } from '../domain/errors.ts';
import type { Question } from '../domain/question.ts';
import { validate } from '../domain/validate.ts';
import { aggregateAnswers } from '../kinds/aggregate.ts';
import { kindOf } from '../kinds/index.ts';
import { type Aggregation, aggregationSchema } from '../scoring/aggregation.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { AnswerRow } from '../tables/read-answers.ts';

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

function nameOf(rule: Aggregation): string {
  if (typeof rule === 'function') return rule.name || 'function';
  if (typeof rule === 'string') return rule;
  const { rule: name, ...options } = rule;
  const settings = Object.values(options).map((value) => JSON.stringify(value));
  return settings.length > 0 ? `${name}(${settings.join()})` : name;
}

/** Members count from 0 in the order of their names. One with no row for a question abstained on it. */
function aggregated(
  rows: AnswerRow[],
  questions: Map<string, Question>,
  rule: Aggregation | undefined,
): SideForecast[] {
  const names = [...new Set(rows.map(({ member = '' }) => member))].sort(inOrder);
  const numbers = new Map(names.map((name, at) => [name, at]));
  return [...groupBy(rows, ({ question, repeat }) => `${repeat} ${question}`).values()].map((members) => {
    const { question: id, repeat } = members[0] as AnswerRow;
    if (members.some(({ failed }) => failed)) return { question: id, repeat, status: 'failed', answer: null };
    const question = questions.get(id) as Question;
    const answers = members
      .flatMap(({ member = '', answer, confidence }) =>
        answer === null ? [] : { member: numbers.get(member) ?? 0, answer, confidence },
      )
      .sort((a, b) => a.member - b.member);
    const answer = aggregateAnswers(
      rule ?? (kindOf(question).name === 'text' ? 'majority' : 'mean'),
      answers,
      names.length,
      question,
    );
    return { question: id, repeat, status: answer === null ? 'abstained' : 'ok', answer };
  });
}

/** A side for each configuration. Rows of members give one for each rule, named "config+rule" where there are several. */
export function sidesOf(
  rows: readonly AnswerRow[],
  questions: readonly Question[],
  aggregation: Aggregation | readonly Aggregation[] = [],
): (Side & { config: string; rule: string })[] {
  const rules = [aggregation].flat();
  for (const rule of rules) validate(aggregationSchema, rule, '--aggregation');
  const hasMembers = rows.some(({ member }) => member !== undefined);
  if (!hasMembers && rules.length > 0)
    throw new InputError('--aggregation combines members. Add a "member" column to the table, or leave it out.');
  const twice = rules.map(nameOf).find((name, at, names) => names.indexOf(name) !== at);
  if (twice)
    throw new InputError(`--aggregation: "${twice}" is given twice. Leave one out, or name the functions apart.`);
  const byId = new Map(questions.map((question) => [question.id, question]));
  return [...groupBy(rows, (row) => row.config)].flatMap(([config, own]) =>
    (rules.length > 0 ? rules : [undefined]).map((rule) => ({
      config,
      rule: rule ? nameOf(rule) : '',
      name: rule && rules.length > 1 ? `${config}+${nameOf(rule)}` : config,
      forecasts: hasMembers ? aggregated(own, byId, rule) : own,
      calibration: null,
      reasons: [],
      warnings: [],
    })),
  );
}
