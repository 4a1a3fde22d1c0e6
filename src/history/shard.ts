import { InputError } from '../domain/errors.ts';
import type { Question } from '../domain/question.ts';

export function parseShard(shard: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(shard) ? shard.split('/').map(Number) : [];
  if (index < 1 || index > count)
    throw new InputError(`"${shard}" is not a shard. Give i/n with i from 1 to n, such as 2/4.`);
  return { index, count };
}

/** Questions are dealt out in the order of their ids, so the order of the file does not matter. */
export function questionsInShard(questions: readonly Question[], shard: string | undefined): readonly Question[] {
  if (shard === undefined) return questions;
  const { index, count } = parseShard(shard);
  const ids = questions.map(({ id }) => id).sort();
  const dealt = new Set(ids.filter((_, at) => at % count === index - 1));
  return questions.filter(({ id }) => dealt.has(id));
}
