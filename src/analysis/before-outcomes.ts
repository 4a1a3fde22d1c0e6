import * as z from 'zod';
import type { AnswerValue } from '../domain/answer.ts';
import { askedId, type Question } from '../domain/question.ts';
import { kindOf } from '../kinds/index.ts';
import { prospectsOf, scoreAnswers } from '../kinds/score-answers.ts';
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import { referenceAnswers } from './reference-column.ts';
import { isScored, type ScoredRun, scoresIn } from './scored-run.ts';

/** What can be said of questions that have no outcome. None of it says which side is right. */
export const beforeOutcomesSchema = z.object({
  questions: z.number(),
  /** The field of the questions that holds someone else's forecasts, such as a market's. */
  reference: z.string().nullable(),
  /** Each pair of configurations, and each configuration with the reference. */
  pairs: z.array(
    z.object({
      config: z.string(),
      against: z.string(),
      /** The open questions that both answered. */
      questions: z.number(),
      /** The mean share of probability that they put in different places: |p - q| for yes or no. Text is 0 or 1 apart. */
      distance: z.number(),
      /** The least and the most that `config`'s score minus the other's can come to, over all shared questions. */
      reach: z.tuple([z.number(), z.number()]).nullable(),
    }),
  ),
  /** The open questions on which two forecasts lie furthest apart. */
  disagreements: z.array(
    z.object({
      question: z.string(),
      text: z.string(),
      distance: z.number(),
      forecasts: z.array(z.object({ of: z.string(), answer: z.string() })),
    }),
  ),
});
export type BeforeOutcomes = z.infer<typeof beforeOutcomesSchema>;

interface Line {
  /** For each repeat, with stand-ins for those that gave none. */
  answers: (AnswerValue | null)[];
  /** What it really said, as one answer. */
  said: AnswerValue | undefined;
  score: number | undefined;
}

interface Forecaster {
  name: string;
  lines: Map<string, Line>;
}

const MOST_DISAGREEMENTS = 10;

function distance(a: AnswerValue, b: AnswerValue, question: Question): number {
  const { distribution, describe, metrics } = kindOf(question);
  if (!distribution) return 1 - (metrics.exact?.(a, question)(describe(b, question)) ?? 0);
  const theirs = distribution.chances(b, question);
  return sum(distribution.chances(a, question).map((chance, at) => Math.abs(chance - (theirs[at] ?? 0)))) / 2;
}

function distanceOn(question: Question, pair: readonly Forecaster[]): number[] {
  const [a, b] = pair.map(({ lines }) => lines.get(question.id)?.said);
  return a === undefined || b === undefined ? [] : [distance(a, b, question)];
}

/** The difference under each outcome that the question could still have; undefined where that cannot be known. */
function possibleDifferences(question: Question, from: Line, to: Line, metric: string): number[] | undefined {
  if (from.score !== undefined && to.score !== undefined) return [to.score - from.score];
  const [before, after] = [from, to].map(({ answers }) => prospectsOf(answers, question, metric));
  return before && after?.scores.map((score, at) => score - (before.scores[at] ?? score));
}

function reachOf(
  questions: readonly Question[],
  from: Forecaster,
  to: Forecaster,
  metric: string,
): [number, number] | null {
  const shared = questions.filter(({ id }) => from.lines.has(id) && to.lines.has(id));
  const reach: [number, number] = [0, 0];
  // A question's occasions all get the same outcome.
  for (const occasions of groupBy(shared, askedId).values()) {
    const totals: number[] = [];
    for (const question of occasions) {
      const differences = possibleDifferences(
        question,
        from.lines.get(question.id) as Line,
        to.lines.get(question.id) as Line,
        metric,
      );
      if (!differences) return null;
      for (const [at, difference] of differences.entries()) totals[at] = (totals[at] ?? 0) + difference;
    }
    reach[0] += Math.min(...totals) / shared.length;
    reach[1] += Math.max(...totals) / shared.length;
  }
  return reach;
}

function fromRun({ name, lines }: ScoredRun, metric: string): Forecaster {
  const kept = [...lines].filter(([, line]) => !line.dropped);
  return {
    name,
    lines: new Map(
      kept.map(([id, line]) => {
        const given = line.answers.filter(
          (answer, repeat) => answer !== null && line.statuses[repeat] === 'ok',
        ) as AnswerValue[];
        const said = given.length > 0 ? kindOf(line.question).typical(given, line.question) : undefined;
        const scores = scoresIn(line, metric);
        return [id, { answers: line.answers, said, score: scores && mean(scores) }];
      }),
    ),
  };
}

function fromColumn(field: string, questions: readonly Question[], metric: string): Forecaster {
  const lines = referenceAnswers(questions, field).map(({ question, answer }): [string, Line] => [
    question.id,
    { answers: [answer], said: answer, score: scoreAnswers([answer], question)[metric]?.[0] },
  ]);
  return { name: field, lines: new Map(lines) };
}

export function beforeOutcomes(
  scoredRuns: readonly ScoredRun[],
  questions: readonly Question[],
  { metric, reference }: { metric: string; reference: string | undefined },
): BeforeOutcomes | undefined {
  const valid = scoredRuns.filter(({ reasons }) => reasons.length === 0);
  const column = reference === undefined ? [] : [fromColumn(reference, questions, metric)];
  const isOpen = ({ id, outcome }: Question): boolean =>
    outcome === undefined &&
    valid.some(({ lines }) => lines.get(id)?.dropped === false && !isScored(lines.get(id) as never));
  const open = questions.filter(isOpen);
  if (open.length === 0 || valid.length + column.length < 2) return undefined;
  const all = [...column, ...valid.map((run) => fromRun(run, metric))];
  const couples = all.flatMap((from, at) => all.slice(at + 1).map((to) => [from, to] as const));
  const pairs = couples.flatMap(([from, to]) => {
    const distances = open.flatMap((question) => distanceOn(question, [from, to]));
    if (distances.length === 0) return [];
    // A peer score depends on everyone else's forecasts too.
    const reach = metric === 'peer' ? null : reachOf(questions, from, to, metric);
    return { config: to.name, against: from.name, questions: distances.length, distance: mean(distances), reach };
  });
  const disagreements = open
    .map((question) => ({ question, distance: Math.max(0, ...couples.flatMap((pair) => distanceOn(question, pair))) }))
    .filter(({ distance }) => distance > 0)
    .sort((a, b) => b.distance - a.distance || (a.question.id < b.question.id ? -1 : 1))
    .slice(0, MOST_DISAGREEMENTS)
    .map(({ question, distance }) => {
      const forecasts = all.flatMap(({ name, lines }) => {
        const said = lines.get(question.id)?.said;
        return said === undefined ? [] : { of: name, answer: kindOf(question).describe(said, question) };
      });
      return { question: question.id, text: question.text, distance, forecasts };
    });
  return { questions: open.length, reference: reference ?? null, pairs, disagreements };
}
