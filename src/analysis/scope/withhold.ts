// The constants here were fitted on the tuning part of bench/scope.mjs; docs/scope.md reports the other.

import type { EvidenceGap } from '../../history/evidence-gap.ts';
import { ascending, mean, sum, variance } from '../../scoring/moments.ts';
import type { Contrast } from '../comparison.ts';
import { explainDoubt } from './explain-doubt.ts';
import type { Support } from './scope.ts';

/** Shares of the questions' evidence: up to the first, a doubt is noise; from the second, no verdict is safe. */
const DOUBT = { negligible: 0.02, decisive: 0.35 };

/** How far other evidence could plausibly move one question's score, judged by how the scores differ among questions. */
function swingOf(scores: readonly number[]): number {
  const sorted = ascending(scores);
  const range = (sorted.at(-1) ?? 0) - (sorted[0] ?? 0);
  return range > 0 ? Math.max(2 * Math.sqrt(variance(scores)), range / 2) : Infinity;
}

/** How far the difference can move before the verdict is another. */
function slackOf({ verdict, difference, interval, margin }: Contrast): number {
  const lead = Math.abs(difference ?? 0);
  if (verdict === 'better' || verdict === 'worse') return Math.max(lead - margin, lead / 2);
  if (verdict === 'equivalent') return margin - lead;
  return Math.max(margin, interval ? (interval[1] - interval[0]) / 2 : 0);
}

/** How far the time between the sides' searches may have favoured the side that leads, or either where none does. */
function timeDoubt({ time }: EvidenceGap, question: string, verdict?: Contrast['verdict']): number {
  const doubts = (time.questions.get(question) ?? []).map(({ late, helped, hindered }) => {
    if (verdict !== 'better' && verdict !== 'worse') return Math.max(helped, hindered);
    return (verdict === 'better') === (late === 'candidate') ? helped : hindered;
  });
  return Math.max(0, ...doubts);
}

/** The pool ranks a reworded search in its own way, which alone can make a small lead significant. */
function isLeadOfRewording(contrast: Contrast, share: number, scores: readonly number[]): boolean {
  const leads = contrast.verdict === 'better' || contrast.verdict === 'worse';
  return leads && share * DOUBT.negligible * swingOf(scores) > slackOf(contrast);
}

/**
 * Gives a contrast its scope, and withholds its verdict where live results could overturn it. `questions` are those
 * that it rests on, and `scores` are both sides' on them.
 */
export function withScope(
  contrast: Contrast,
  gap: EvidenceGap,
  questions: readonly string[],
  scores: readonly number[],
): Contrast {
  const shareOf = (doubt: (id: string) => number): number => (questions.length > 0 ? mean(questions.map(doubt)) : 0);
  const poolDoubt = (id: string): number => gap.pool.doubts.get(id) ?? 0;
  const doubtOf = (id: string): number => Math.min(1, poolDoubt(id) + timeDoubt(gap, id, contrast.verdict));
  const share = shareOf(doubtOf);
  const couldOverturn = share >= DOUBT.decisive || share * swingOf(scores) > slackOf(contrast);
  const isWithheld = contrast.verdict !== 'invalid' && share > DOUBT.negligible && couldOverturn;
  const reworded = (id: string): number => Number(gap.pool.reworded.has(id));
  const isOfWording = !isWithheld && isLeadOfRewording(contrast, shareOf(reworded), scores);
  const hasMoved = gap.time.isUnmeasured || shareOf((id) => timeDoubt(gap, id)) > DOUBT.negligible;
  const [anyDoubt, curable] = isOfWording ? [reworded, reworded] : [doubtOf, poolDoubt];
  const doubtful = questions.filter((id) => anyDoubt(id) > 0).sort((a, b) => anyDoubt(b) - anyDoubt(a));
  const open = doubtful.filter((id) => !gap.resolved.has(id));
  const cause = shareOf(poolDoubt) >= share / 2 ? 'searches' : 'time';
  const support: Support = {
    limit: hasMoved ? 'later' : gap.standIn,
    coverage: { baseline: gap.pool.coverage[0], candidate: gap.pool.coverage[1] },
    questions: doubtful,
    doubt: isWithheld ? cause : isOfWording ? 'wording' : null,
    canTopUp: !gap.lacksInEarlierVersion && sum(open.map(curable)) > sum(doubtful.map(curable)) / 2,
    hoursApart: gap.time.hours,
    drift: gap.time.drift,
  };
  const scoped: Contrast = { ...contrast, scope: support.limit ? 'same-documents' : 'as-live', support };
  if (!support.doubt) return scoped;
  const reasons = [explainDoubt(contrast, support, gap), ...(contrast.withheld ? contrast.reasons : [])];
  return { ...scoped, verdict: 'inconclusive', withheld: true, reasons };
}
