import { counted, roughly, whole } from '../../domain/phrasing.ts';
import type { Gate } from '../../domain/study.ts';
import { metricFacts } from '../../kinds/metrics.ts';
import type { Contrast } from '../comparison.ts';
import type { GateCheck } from './gate-result.ts';

export type Ruling = Pick<GateCheck, 'status' | 'message'>;

export function identical(questions: number): Ruling {
  return { status: 'pass', message: `Identical on ${counted(questions, 'question')}.` };
}

const signed = (value: number): string => `${value > 0 ? '+' : ''}${roughly(value)}`;

function movement({ metric, difference, interval, cautiousInterval, judge }: Contrast): string {
  const cautious = cautiousInterval ? `; cautiously ${cautiousInterval.map(signed).join(' to ')}` : '';
  const range = interval ? ` (95% interval ${interval.map(signed).join(' to ')}${cautious})` : '';
  const by = judge?.status === 'corrected' ? ', corrected by labels,' : ', by an unchecked judge,';
  return `The ${metricFacts(metric).label}${judge ? by : ''} moved by ${signed(difference ?? 0)}${range}`;
}

/** The figures that the rule reads, turned so that a loss is above zero. */
function asLosses({
  higherIsBetter,
  interval,
  cautiousInterval,
  changes,
}: Contrast): Pick<Contrast, 'interval' | 'cautiousInterval'> & { worstCase: number } {
  const turn = (ends: Contrast['interval']): Contrast['interval'] =>
    ends && higherIsBetter ? [-ends[1], -ends[0]] : ends;
  const worstCase = changes?.worstCase == null ? Infinity : changes.worstCase * (higherIsBetter ? -1 : 1);
  return { interval: turn(interval), cautiousInterval: turn(cautiousInterval), worstCase };
}

function onTheMerits(contrast: Contrast, failOn: Gate['failOn']): Ruling {
  const { interval, cautiousInterval, worstCase } = asLosses(contrast);
  const { margin, verdict, withheld, reasons, questions, questionsNeeded } = contrast;
  const moved = movement(contrast);
  if (!withheld && interval && interval[1] <= margin) {
    return { status: 'pass', message: `${moved}, so any loss is within the margin of ${margin}.` };
  }
  if (withheld && worstCase <= margin) {
    return { status: 'pass', message: `${moved}, and no outcomes could take it past the margin of ${margin}.` };
  }
  // A sample too thin for a verdict can still hold a change that is too large to be in doubt.
  const [low = -Infinity, high = Infinity] = withheld ? (cautiousInterval ?? interval ?? []) : [];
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

/** The recording cannot say what would happen live, even where the forecasts made from it are the same. */
function unsupported(contrast: Contrast, failOn: Gate['failOn']): Ruling {
  const { reasons, margin } = contrast;
  const isShownWorse = (asLosses(contrast).interval?.[0] ?? 0) > margin;
  if (failOn === 'worse' && !isShownWorse) {
    return {
      status: 'pass',
      message: `It is not shown to be worse, which is all that gate.failOn asks. ${reasons[0]}`,
    };
  }
  return { status: 'fail', message: `The recording cannot tell whether it is safe. ${reasons[0]}` };
}

/** The one rule of the gate and of the vitest matcher, for two sides that can be compared. */
export function rule(contrast: Contrast, failOn: Gate['failOn']): Ruling {
  const doubt = contrast.support?.doubt;
  // Wording casts doubt on which side leads, and the gate asks only how large a loss could be.
  if (doubt === 'wording') return rule({ ...contrast, support: undefined, withheld: false }, failOn);
  if (doubt) return unsupported(contrast, failOn);
  // A report saved by an earlier release does not count its changes.
  const {
    shared = contrast.questions,
    changed = contrast.identical ? 0 : shared,
    open = 0,
    dropped = 0,
  } = contrast.changes ?? {};
  if (changed === 0) return identical(shared);
  const what = `Forecasts differ on ${whole(changed)} of ${counted(shared, 'question')}`;
  if (failOn === 'change') {
    const moved = contrast.difference === null ? '' : ` ${movement(contrast)}.`;
    return { status: 'fail', message: `${what}, and gate.failOn is 'change'.${moved}` };
  }
  const unjudged = open + dropped;
  if (unjudged === changed) {
    const why = dropped > 0 ? 'failures leave none of them' : 'there are no outcomes';
    return { status: 'stale', message: `${what}, and ${why} to judge by.` };
  }
  const { status, message } = onTheMerits(contrast, failOn);
  const part = unjudged > 0 ? `, of which ${whole(unjudged)} cannot be scored` : '';
  return { status, message: `${what}${part}. ${message}` };
}
