import { counted } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import { correctTogether, NO_FIGURES, pairedTest } from '../scoring/paired-test.ts';
import { intoClusters } from '../scoring/pairs.ts';
import { withAdvice } from './advice.ts';
import { changesBetween } from './changes.ts';
import type { Contrast } from './comparison.ts';
import type { Criterion } from './criterion.ts';
import { fitError } from './fit-error.ts';
import { checkJudge, offScaleWarning } from './judge-check.ts';
import { pairScores } from './pair-scores.ts';
import { withScope } from './scope/withhold.ts';
import { type ScoredQuestion, type ScoredRun, scoresIn } from './scored-run.ts';
import type { Relation } from './side.ts';

/** Two scoredRuns to compare. */
export interface Match {
  baseline: ScoredRun;
  candidate: ScoredRun;
  relation: Relation;
}

/** The questions that both sides forecast, as [baseline, candidate]. */
export function sharedLines({
  baseline,
  candidate,
}: Pick<Match, 'baseline' | 'candidate'>): [ScoredQuestion, ScoredQuestion][] {
  return [...baseline.lines].flatMap(([id, from]): [ScoredQuestion, ScoredQuestion][] => {
    const to = candidate.lines.get(id);
    return to ? [[from, to]] : [];
  });
}

function whyNotComparable({ baseline, candidate, relation }: Match, shared: number): string[] {
  const ofSides = [baseline, candidate].flatMap(({ name, reasons }) => reasons.map((reason) => `${name}: ${reason}`));
  if (ofSides.length > 0) return ofSides;
  return shared === 0 ? [`${baseline.name} and ${candidate.name} have no question in common.`] : relation.reasons;
}

function coverageWarnings({ baseline, candidate }: Match, shared: number): string[] {
  if (shared === baseline.lines.size && shared === candidate.lines.size) return [];
  return [
    `${baseline.name} covers ${counted(baseline.lines.size, 'question')} and ${candidate.name} ${candidate.lines.size}. ` +
      `They are compared on the ${shared} shared, while each one's own scores cover all of its own.`,
  ];
}

function contrastOf(match: Match, criterion: Criterion, within: (question: Question) => boolean): Contrast {
  const shared = sharedLines(match);
  const lines = shared.filter(([line]) => within(line.question));
  const questions = pairScores(lines, criterion.metric);
  const { changed, warnings } = match.relation;
  const changes = changesBetween(lines, criterion);
  const names = { baseline: match.baseline.name, candidate: match.candidate.name, changed, changes };
  const reasons = whyNotComparable(match, shared.length);
  if (reasons.length > 0) {
    const size = { questions: questions.length, clusters: intoClusters(questions).length };
    return {
      ...names,
      ...criterion,
      ...size,
      ...NO_FIGURES,
      verdict: 'invalid',
      withheld: false,
      reasons,
      notes: [],
      warnings: [],
    };
  }
  return {
    ...names,
    ...checkJudge(
      pairedTest(questions, criterion, fitError([match.baseline, match.candidate], lines, criterion.metric)),
      lines,
    ),
    ...criterion,
    notes: [],
    warnings: [...coverageWarnings(match, shared.length), ...offScaleWarning(lines, criterion.metric), ...warnings],
  };
}

/** A match, over all of its questions or those that `within` picks. */
export interface Hypothesis extends Match {
  within?: (question: Question) => boolean;
}

function inScope(contrast: Contrast, { within, ...match }: Hypothesis, criterion: Criterion): Contrast {
  if (!match.relation.evidence) return contrast;
  const lines = sharedLines(match).filter(([{ question }]) => within?.(question) ?? true);
  const scored = lines.filter(([line]) => scoresIn(line, criterion.metric));
  const scores = scored.flat().flatMap((line) => scoresIn(line, criterion.metric) ?? []);
  // Before any outcome, the doubt is about all the questions: that is when a top-up can still settle it.
  const questions = (scored.length > 0 ? scored : lines).map(([{ question }]) => question.id);
  return withScope(contrast, match.relation.evidence, questions, scores);
}

/** Tests the hypotheses as one family, corrected for their number. Invalid ones are no part of the count. */
export function judge(family: readonly Hypothesis[], criterion: Criterion): Contrast[] {
  const contrasts = family.map((match) => contrastOf(match, criterion, match.within ?? (() => true)));
  const valid = contrasts.filter(
    (contrast): contrast is Contrast & { verdict: 'inconclusive' } => contrast.verdict !== 'invalid',
  );
  const corrected = correctTogether(valid);
  return contrasts
    .map((contrast) => (contrast.verdict !== 'invalid' && corrected.shift()) || contrast)
    .map((contrast, at) => withAdvice(inScope(contrast, family[at] as Hypothesis, criterion)));
}
