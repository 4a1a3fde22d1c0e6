import { LIMITS } from '../../domain/limits.ts';
import { counted, firstFew } from '../../domain/phrasing.ts';
import type { EvidenceGap } from '../../history/evidence-gap.ts';
import type { TimeGap } from '../../history/time-gap.ts';
import type { Contrast } from '../comparison.ts';
import type { Support } from './scope.ts';

const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function timeApart(hours: number): string {
  return hours < 48 ? counted(Math.round(hours), 'hour') : counted(Math.round(hours / 24), 'day');
}

function fixForSearches({ canTopUp }: Support, { lacksInEarlierVersion }: EvidenceGap): string {
  if (canTopUp) return 'To settle it, run `samefacts replay --top-up`.';
  return lacksInEarlierVersion
    ? 'A top-up cannot change a past run. Give its settings a configuration of their own and top that up, or move on with `samefacts accept`.'
    : 'They have resolved, so a search now could find the answers. Record both sides on open questions, or compare their reasoning alone with `samefacts replay --evidence fixed`.';
}

function whatMoved({ drift, hours, hasLatePages }: TimeGap): string {
  if (drift?.later) {
    return `Of ${counted(drift.searches, 'recorded search', 'recorded searches')} asked again, ${percent(drift.later)} now find text that may be newer.`;
  }
  if (hasLatePages) return 'The pages that it opened then may have changed since the recording.';
  if (!drift && hours > LIMITS.sameDayHours)
    return 'No recorded search could be asked again, to see how far the web has moved.';
  return "It was not shown the results that are dated after the question's asOf.";
}

/** Why a verdict is withheld for want of evidence, and what settles it. */
export function explainDoubt({ baseline, candidate }: Contrast, support: Support, gap: EvidenceGap): string {
  const { questions, doubt, coverage, hoursApart } = support;
  const where = `${counted(questions.length, 'question')} (${firstFew(questions)})`;
  if (doubt === 'time') {
    const when = hoursApart > 0 ? `up to ${timeApart(hoursApart)} after the other` : 'after the other';
    return `On ${where}, one side searched ${when}, which could explain the result. ${whatMoved(gap.time)} To settle it, record both sides together into a new recording.`;
  }
  const fix = fixForSearches(support, gap);
  if (doubt === 'wording')
    return `The two word their searches differently on ${where}, which alone could explain so small a lead. ${fix}`;
  if (gap.pool.isPadded)
    return `On ${where}, one side pads its searches with words that some documents hold, so live results could differ. ${fix}`;
  const [name, share] =
    coverage.baseline < coverage.candidate ? [baseline, coverage.baseline] : [candidate, coverage.candidate];
  return `The two search differently on ${where}, and the recording covers only about ${percent(share)} of the searches of ${name}, so live results could show either to be better. ${fix}`;
}
