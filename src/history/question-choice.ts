import { InputError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import { askedId, type Question } from '../domain/question.ts';
import { SAMPLE } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import { groupBy } from '../scoring/group-by.ts';

/** Which of a study's questions a command runs. Each part narrows what the one before it left. */
export interface QuestionChoice {
  /** Such as "2/4". */
  shard?: string | undefined;
  questions?: readonly string[] | undefined;
  limit?: number | undefined;
}

export function parseShard(shard: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(shard) ? shard.split('/').map(Number) : [];
  if (index < 1 || index > count)
    throw new InputError(`"${shard}" is not a shard. Give i/n with i from 1 to n, such as 2/4.`);
  return { index, count };
}

/** Questions are dealt out in the order of their ids, so the order of the file does not matter. */
function inShard(questions: Question[], shard: string): Question[] {
  const { index, count } = parseShard(shard);
  const ids = questions.map(({ id }) => id).sort();
  const dealt = new Set(ids.filter((_, at) => at % count === index - 1));
  return questions.filter(({ id }) => dealt.has(id));
}

/** In a cumulative study, a question's id stands for all its occasions. */
function named(questions: Question[], ids: readonly string[]): Question[] {
  const namesOf = (question: Question): string[] => [question.id, askedId(question)];
  const known = new Set(questions.flatMap(namesOf));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined)
    throw new InputError(`--question: "${unknown}" is not among the questions to run. ${suggest(unknown, [...known])}`);
  return questions.filter((question) => namesOf(question).some((id) => ids.includes(id)));
}

/** One from each cluster in turn, in the order of their ids' hashes. So a larger limit holds all of a smaller one. */
function spread(questions: Question[], limit: number): Question[] {
  const shuffled = questions
    .map(({ id, cluster = id }) => ({ id, cluster, hash: sha256(id) }))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1));
  const clusters = [...groupBy(shuffled, ({ cluster }) => cluster).values()];
  const inTurn = clusters.flatMap((own) => own.map(({ id }, turn) => ({ id, turn }))).sort((a, b) => a.turn - b.turn);
  const taken = new Set(inTurn.slice(0, limit).map(({ id }) => id));
  return questions.filter(({ id }) => taken.has(id));
}

/** The chosen questions, and the `shard` of a run on them. A choice that leaves none out makes no sample. */
export function chooseQuestions(
  all: Question[],
  { shard, questions: ids = [], limit }: QuestionChoice,
): { questions: Question[]; shard: string | null } {
  const share = shard === undefined ? all : inShard(all, shard);
  const asked = ids.length > 0 ? named(share, ids) : share;
  const questions = limit === undefined ? asked : spread(asked, limit);
  if (questions.length === share.length) return { questions, shard: shard ?? null };
  const print = sha256(JSON.stringify(questions.map(({ id }) => id).sort()));
  return { questions, shard: SAMPLE + print.slice(0, 12) };
}

/** The flags that choose the same sample again. */
export function sampleWords({ questions = [], limit }: QuestionChoice = {}): string[] {
  return [...questions.flatMap((id) => ['--question', id]), ...(limit === undefined ? [] : ['--limit', String(limit)])];
}
