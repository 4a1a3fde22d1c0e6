import { LIMITS } from '../../domain/limits.ts';
import { counted, firstFew } from '../../domain/phrasing.ts';
import type { Contrast } from '../comparison.ts';
import type { Support } from './scope.ts';

const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function timeApart(hours: number): string {
  return hours < 48 ? counted(Math.round(hours), 'hour') : counted(Math.round(hours / 24), 'day');
}

function aboutSearches({ baseline, candidate }: Contrast, { coverage, canTopUp }: Support, where: string): string {
  const [name, share] =
    coverage.baseline < coverage.candidate ? [baseline, coverage.baseline] : [candidate, coverage.candidate];
  const fix = canTopUp
    ? 'To settle it, run `samefacts replay --top-up`.'
    : 'They have resolved, so a search now could find the answers. Record both sides on open questions, or compare their reasoning alone with `samefacts replay --evidence fixed`.';
  return `The two search differently on ${where}, and the recording covers only about ${percent(share)} of the searches of ${name}, so live results could show either to be better. ${fix}`;
}

function whatMoved(drift: Support['drift'], hoursApart: number, hasLatePages: boolean): string {
  if (drift?.later) {
    return `Of ${counted(drift.searches, 'recorded search', 'recorded searches')} asked again, ${percent(drift.later)} now find text that may be newer.`;
  }
  if (hasLatePages) return 'The pages that it opened then may have changed since the recording.';
  if (!drift && hoursApart > LIMITS.sameDayHours)
    return 'No recorded search could be asked again, to see how far the web has moved.';
  return "It was not shown the results that are dated after the question's asOf.";
}

function aboutTime({ drift, hoursApart }: Support, where: string, hasLatePages: boolean): string {
  const when = hoursApart > 0 ? `up to ${timeApart(hoursApart)} after the other` : 'after the other';
  return `On ${where}, one side searched ${when}, which could explain the result. ${whatMoved(drift, hoursApart, hasLatePages)} To settle it, record both sides together into a new recording.`;
}

/** Why a verdict is withheld for want of evidence, and what settles it. */
export function explainDoubt(contrast: Contrast, support: Support, hasLatePages: boolean): string {
  const where = `${counted(support.questions.length, 'question')} (${firstFew(support.questions)})`;
  return support.doubt === 'time' ? aboutTime(support, where, hasLatePages) : aboutSearches(contrast, support, where);
}
