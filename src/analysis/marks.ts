import { counted, firstFew, roughly } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { Mark } from '../domain/scorer.ts';
import type { FailurePolicy } from '../domain/study.ts';
import { kindOf } from '../kinds/index.ts';
import type { ScoredQuestion, ScoredRun } from './scored-run.ts';
import type { Scoring, Side } from './side.ts';

/** What one scorer, and people, made of one side's answers to a question. The lists have an entry for each repeat. */
export interface Marks {
  /** Null where there was no answer to score. */
  marks: (Mark | null)[];
  labels: (number | undefined)[];
  sampled: boolean;
}

const NOT_SEEN: Mark = { score: null, reason: null, stale: true };

/** Only a text question can do without an outcome. */
export const canBeScored = (question: Question): boolean =>
  question.outcome !== undefined || kindOf(question).name === 'text';

function marksOf({ question, answers, statuses }: ScoredQuestion, scorer: string, scoring: Scoring): Marks {
  const given = answers.map((answer, repeat) => ({ question, repeat, answer }));
  return {
    marks: given.map((one) =>
      one.answer === null && statuses[one.repeat] !== 'ok' ? null : (scoring.markOf(scorer, one) ?? NOT_SEEN),
    ),
    labels: given.map((one) => scoring.labelOf(scorer, one)),
    sampled: scoring.isSampled?.(scorer, question) ?? false,
  };
}

const marksIn = (line: ScoredQuestion, scorer: string): Mark[] =>
  line.marks?.[scorer]?.marks.filter((mark) => mark !== null) ?? [];

const firstFailure = (lines: ScoredQuestion[], scorer: string): string | null | undefined =>
  lines.flatMap((line) => marksIn(line, scorer)).find(({ score }) => score === null)?.reason;

/** Why a side has no mean for a scorer, if it has none. */
function faultOf(lines: ScoredQuestion[], scorer: string, onFailure: FailurePolicy): string | undefined {
  const having = (test: (mark: Mark) => unknown): string[] =>
    lines.filter((line) => marksIn(line, scorer).some(test)).map(({ question }) => question.id);
  const stale = having((mark) => mark.stale);
  if (stale.length > 0) {
    return `The scorer "${scorer}" has yet to judge the answers to ${counted(stale.length, 'question')} (${firstFew(stale)}). \`samefacts replay --stored\` does so without running the pipeline.`;
  }
  const failed = having(({ score }) => score === null);
  const isExcused = onFailure === 'drop' && failed.length < having(() => true).length;
  if (failed.length === 0 || isExcused) return undefined;
  return `The scorer "${scorer}" failed on ${counted(failed.length, 'question')} (${firstFew(failed)}). The first: ${firstFailure(lines, scorer)}`;
}

function applyScorer(sides: ScoredRun[], scorer: string, { scorers, metric }: Scoring, onFailure: FailurePolicy): void {
  const scored: ScoredRun[] = [];
  for (const side of sides) {
    const fault = faultOf([...side.lines.values()], scorer, onFailure);
    if (fault) (scorer === metric ? side.reasons : side.warnings).push(fault);
    else scored.push(side);
  }
  const lines = scored.flatMap((side) => [...side.lines.values()]).filter((line) => line.marks);
  const failed = lines.filter((line) => marksIn(line, scorer).some(({ score }) => score === null));
  const dropped = new Set(failed.map(({ question }) => question.id));
  const seen = lines.flatMap((line) => marksIn(line, scorer).flatMap(({ score }) => score ?? []));
  const worst = scorers[scorer]?.higherIsBetter
    ? seen.reduce((a, b) => Math.min(a, b), 0)
    : seen.reduce((a, b) => Math.max(a, b), seen[0] ?? 0);
  for (const line of lines) {
    const marks = line.marks?.[scorer]?.marks ?? [];
    if (!dropped.has(line.question.id)) line.scores[scorer] = marks.map((mark) => mark?.score ?? worst);
    else line.dropped ||= scorer === metric;
  }
  for (const { warnings, lines } of scored) {
    const own = [...lines.values()];
    if (failed.some((line) => lines.get(line.question.id) === line))
      warnings.push(
        `The scorer "${scorer}" failed on some answers, so ${counted(dropped.size, 'question')} count for no configuration (onFailure: 'drop'). The first: ${firstFailure(failed, scorer)}`,
      );
    if (worst !== 0 && own.some((line) => line.marks?.[scorer]?.marks.includes(null)))
      warnings.push(`Where there is no answer, "${scorer}" counts as the worst score that it gave: ${roughly(worst)}.`);
  }
}

/** Adds the scorers' scores to each valid side. A failure is never a score, and no answer is never better than one. */
export function applyMarks(scoredRuns: readonly ScoredRun[], sides: readonly Side[], onFailure: FailurePolicy): void {
  const scoring = sides[0]?.scoring;
  if (!scoring) return;
  const names = Object.keys(scoring.scorers);
  for (const [at, scoredRun] of scoredRuns.entries()) {
    const own = sides[at]?.scoring;
    if (!own || scoredRun.reasons.length > 0) continue;
    scoredRun.reasons = [];
    for (const line of scoredRun.lines.values()) {
      if (canBeScored(line.question))
        line.marks = Object.fromEntries(names.map((name) => [name, marksOf(line, name, own)]));
    }
  }
  const valid = scoredRuns.filter(({ reasons }) => reasons.length === 0);
  for (const name of names) applyScorer(valid, name, scoring, onFailure);
}
