import { InputError } from '../domain/errors.ts';
import { counted } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { FailurePolicy } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import type { Criterion } from '../scoring/paired-test.ts';
import type { Comparison } from './comparison.ts';
import { judge } from './contrast.ts';
import { type Sheet, sheetsOf } from './scored-run.ts';
import type { Entrant, Relation } from './side.ts';
import { splitBy } from './splits.ts';
import { questionRow, summarise } from './summarise.ts';

export interface Contest<Side extends Entrant> {
  entrants: readonly Side[];
  questions: readonly Question[];
  /** The first entrant by default. */
  baseline?: string | undefined;
  criterion: Criterion;
  onFailure: FailurePolicy;
  by?: readonly string[] | undefined;
  relate(baseline: Side, candidate: Side): Relation;
}

function baselineFirst<Side extends Entrant>(entrants: readonly Side[], name = entrants[0]?.name): [Side, ...Side[]] {
  if (name === undefined) throw new InputError('There is nothing to compare.');
  const baseline = entrants.find((entrant) => entrant.name === name);
  if (baseline) return [baseline, ...entrants.filter((entrant) => entrant !== baseline)];
  const names = entrants.map((entrant) => entrant.name);
  throw new InputError(`The baseline "${name}" is not among the configurations compared. ${suggest(name, names)}`);
}

function unresolvedWarnings(questions: readonly Question[]): string[] {
  const open = questions.filter((question) => question.outcome === undefined).length;
  if (open === 0) return [];
  return [
    `No outcome yet for ${open} of ${counted(questions.length, 'question')}. A forecast is scored once its question has one.`,
  ];
}

/** Scores every entrant and tests each against the baseline. The sheets are in the order of `configs`. */
export function compareEntrants<Side extends Entrant>(
  contest: Contest<Side>,
): { comparison: Comparison; sheets: Sheet[] } {
  const { criterion, onFailure } = contest;
  const entrants = baselineFirst(contest.entrants, contest.baseline);
  const sheets = sheetsOf(entrants, contest.questions, onFailure);
  const [baseline, ...candidates] = sheets as [Sheet, ...Sheet[]];
  const matches = candidates.map((candidate, i) => ({
    baseline,
    candidate,
    relation: contest.relate(entrants[0], entrants[i + 1] as Side),
  }));
  const questions = contest.questions.filter(({ id }) => sheets.some((sheet) => sheet.lines.has(id)));
  const configs = sheets.map(summarise);
  const comparisons = judge(matches, criterion);
  const comparison: Comparison = {
    schemaVersion: 1,
    trusted: configs.every(({ valid }) => valid) && comparisons.every(({ verdict }) => verdict !== 'invalid'),
    simulated: false,
    baseline: baseline.name,
    ...criterion,
    onFailure,
    configs,
    comparisons,
    splits: splitBy(contest.by ?? [], questions.length > 0 ? questions : contest.questions, matches, criterion),
    rows: questions.map((question) => questionRow(question, sheets, criterion.metric, onFailure)),
    warnings: unresolvedWarnings(questions),
  };
  return { comparison, sheets };
}
