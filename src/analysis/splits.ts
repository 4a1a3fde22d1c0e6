import { InputError } from '../domain/errors.ts';
import { canonicalJson } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import type { Split } from './comparison.ts';
import { judge, type Match } from './contrast.ts';
import type { Criterion } from './criterion.ts';

const MOST_VALUES = 100;

function labelOf(question: Question, field: string): string | null {
  const value = Object.hasOwn(question, field) ? question[field] : undefined;
  if (value === undefined || value === null || value === '') return null;
  return typeof value === 'string' ? value : canonicalJson(value);
}

function valuesOf(questions: readonly Question[], field: string): (string | null)[] {
  if (field === 'outcome') {
    throw new InputError(
      '--by outcome: within one outcome, whoever leans that way wins. Split by something known beforehand.',
    );
  }
  const values = new Set(questions.map((question) => labelOf(question, field)));
  const given = [...values].filter((value) => value !== null);
  if (given.length === 0) {
    const fields = new Set(
      questions.flatMap(Object.keys).filter((key) => !['id', 'text', 'outcome', field].includes(key)),
    );
    throw new InputError(`--by ${field}: no question has that field. ${suggest(field, [...fields])}`);
  }
  if (given.length > MOST_VALUES) {
    throw new InputError(
      `--by ${field}: it has ${given.length} values. Add a field that groups them into ${MOST_VALUES} or fewer.`,
    );
  }
  return [...given.sort(new Intl.Collator('en', { numeric: true }).compare), ...(values.has(null) ? [null] : [])];
}

/** Throws unless the questions can be split by each field, so that a mistake is caught before any trial is paid for. */
export function checkSplits(questions: readonly Question[], fields: readonly string[] = []): void {
  for (const field of fields) valuesOf(questions, field);
}

/** Each match within each value of each field, all corrected as one family. */
export function splitBy(
  fields: readonly string[],
  questions: readonly Question[],
  matches: readonly Match[],
  criterion: Criterion,
): Split[] {
  const parts = [...new Set(fields)].flatMap((field) => valuesOf(questions, field).map((value) => ({ field, value })));
  const family = parts.flatMap(({ field, value }) =>
    matches.map((match) => ({ ...match, within: (question: Question) => labelOf(question, field) === value })),
  );
  const contrasts = judge(family, criterion);
  return parts.map((part, i) => ({
    ...part,
    comparisons: contrasts.slice(i * matches.length, (i + 1) * matches.length),
  }));
}
