import { counted, roughly, whole } from '../../domain/phrasing.ts';
import type { Gate } from '../../domain/run.ts';
import { NEGLIGIBLE } from '../../scoring/clustered-mean.ts';
import { mean } from '../../scoring/moments.ts';
import { pairUp } from '../../scoring/pairs.ts';
import type { Contrast } from '../comparison.ts';
import type { ScoredQuestion } from '../scored-run.ts';
import type { GateCheck } from './gate-result.ts';

export type Ruling = Pick<GateCheck, 'status' | 'message'>;

export function identical(questions: number): Ruling {
  return { status: 'pass', message: `Identical on ${counted(questions, 'question')}.` };
}

export function changedLines(lines: readonly [ScoredQuestion, ScoredQuestion][]): [ScoredQuestion, ScoredQuestion][] {
  const differs = ([from, to]: [ScoredQuestion, ScoredQuestion]): boolean =>
    from.statuses.join() !== to.statuses.join() ||
    from.probabilities.some((p, repeat) => Math.abs(p - (to.probabilities[repeat] as number)) > NEGLIGIBLE);
  return lines.filter(differs);
}

/** The difference if every question resolved against the candidate: over those scored now, or once all are. */
function worstCase(lines: readonly [ScoredQuestion, ScoredQuestion][], { metric }: Contrast): number {
  const worst = ([from, to]: [ScoredQuestion, ScoredQuestion]): number => {
    const { ifNo, ifYes } = pairUp({ baseline: from.probabilities, candidate: to.probabilities, outcome: 0 }, metric);
    return Math.max(ifNo, ifYes);
  };
  const scored = lines.filter(([line]) => line.scored);
  const open = lines.filter(([line]) => line.question.outcome === undefined);
  return Math.max(mean(scored.map(worst)), mean([...scored, ...open].map(worst)));
}

const signed = (value: number): string => `${value > 0 ? '+' : ''}${roughly(value)}`;

function movement({ metric, difference, interval, cautiousInterval }: Contrast): string {
  const cautious = cautiousInterval ? `; cautiously ${cautiousInterval.map(signed).join(' to ')}` : '';
  const range = interval ? ` (95% interval ${interval.map(signed).join(' to ')}${cautious})` : '';
  return `The ${metric === 'log' ? 'log' : 'Brier'} score moved by ${signed(difference ?? 0)}${range}`;
}

function onTheMerits(
  lines: readonly [ScoredQuestion, ScoredQuestion][],
  contrast: Contrast,
  failOn: Gate['failOn'],
): Ruling {
  const { interval, margin, verdict, withheld, reasons, questions, questionsNeeded } = contrast;
  const moved = movement(contrast);
  if (!withheld && interval && interval[1] <= margin) {
    return { status: 'pass', message: `${moved}, so any loss is within the margin of ${margin}.` };
  }
  if (withheld && worstCase(lines, contrast) <= margin) {
    return { status: 'pass', message: `${moved}, and no outcomes could take it past the margin of ${margin}.` };
  }
  // A sample too thin for a verdict can still hold a change that is too large to be in doubt.
  const [low = -Infinity, high = Infinity] = withheld ? (contrast.cautiousInterval ?? interval ?? []) : [];
  if (high < 0) {
    return { status: 'pass', message: `${moved}, which is a gain even allowing for the thin sample.` };
  }
  if (verdict === 'worse' || low > margin)
    return { status: 'fail', message: `It regressed. ${moved}, against a margin of ${margin}.` };
  const needed =
    (questionsNeeded ?? 0) > questions
      ? ` It would take about ${whole(Number(roughly(questionsNeeded ?? 0)))} questions.`
      : '';
  const doubt = withheld
    ? `${moved}. ${reasons.join(' ')}`
    : `${moved}, which may exceed the margin of ${margin}.${needed}`;
  return failOn === 'worse'
    ? { status: 'pass', message: `It is not shown to be worse, which is all that gate.failOn asks. ${doubt}` }
    : { status: 'fail', message: `There are too few questions to tell whether it is safe. ${doubt}` };
}

/** The gate's one rule, for two sides that can be compared. */
export function rule(
  lines: readonly [ScoredQuestion, ScoredQuestion][],
  contrast: Contrast,
  failOn: Gate['failOn'],
): Ruling {
  const changed = changedLines(lines);
  if (changed.length === 0) return identical(lines.length);
  const what = `Forecasts differ on ${whole(changed.length)} of ${counted(lines.length, 'question')}`;
  if (failOn === 'change') {
    const moved = contrast.difference === null ? '' : ` ${movement(contrast)}.`;
    return { status: 'fail', message: `${what}, and gate.failOn is 'change'.${moved}` };
  }
  const unjudged = changed.filter(([line]) => !line.scored).length;
  if (unjudged === changed.length) {
    const dropped = changed.some(([line]) => line.question.outcome !== undefined);
    return {
      status: 'stale',
      message: `${what}, and ${dropped ? 'failures leave none of them' : 'there are no outcomes'} to judge by.`,
    };
  }
  const { status, message } = onTheMerits(lines, contrast, failOn);
  return {
    status,
    message: `${what}${unjudged > 0 ? `, of which ${whole(unjudged)} cannot be scored` : ''}. ${message}`,
  };
}
