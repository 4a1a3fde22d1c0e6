import { sameAnswer } from '../../domain/answer.ts';
import { EXIT } from '../../domain/errors.ts';
import { counted, firstFew, series } from '../../domain/phrasing.ts';
import type { Question } from '../../domain/question.ts';
import type { Run } from '../../domain/run.ts';
import type { Study } from '../../domain/study.ts';
import { needsReplay, type Present } from '../../history/assess.ts';
import { behavedDifferently } from '../../history/behaviour.ts';
import { changedFactors } from '../../history/changed-factors.ts';
import { criterionFor, sideOf } from '../compare-runs.ts';
import type { Comparison, Contrast } from '../comparison.ts';
import { judge } from '../contrast.ts';
import { relateRuns, seenDifferently } from '../relate-runs.ts';
import { totalTally } from '../run-usage.ts';
import { type ScoredRun, scoreRuns } from '../scored-run.ts';
import type { SideForecast } from '../side.ts';
import type { GateCheck, GateResult } from './gate-result.ts';
import { identical, type Ruling, rule } from './gate-rule.ts';

/** Most checks find nothing changed, which takes only the forecasts. `load` brings the rest. */
export interface AcceptedRun extends Pick<Run, 'id' | 'factors'> {
  forecasts: readonly SideForecast[];
  load(): Run;
}

export interface GateInput extends Present {
  /** Each configuration as it behaves now, and the comparison among them. */
  runs: readonly Run[];
  comparison: Comparison;
  acceptedRun(config: string): AcceptedRun | undefined;
  /** Where it has been topped up since it was accepted: its run now without those top-ups, and its first with them. */
  topUpsSince?(config: string): { before: Run; toppedUp: AcceptedRun | undefined } | undefined;
  questions: readonly Question[];
  study: Study;
  /** The command line that the user would type. */
  command(name: 'replay' | 'accept', config: string): string;
}

type Judgement = Ruling & Partial<Pick<GateCheck, 'changedQuestions' | 'comparison'>>;

function whyUnusable(run: Run, { comparison, command }: GateInput): Ruling | undefined {
  const summary = comparison.configs.find(({ name }) => name === run.config);
  const reasons = summary?.reasons.join('\n');
  if (!reasons) return undefined;
  const awaitsJudge = comparison.scorers?.some(({ name, stale }) => name === comparison.metric && stale > 0);
  if (!awaitsJudge && !needsReplay(summary?.findings ?? [])) return { status: 'invalid', message: reasons };
  return {
    status: 'stale',
    message: `${reasons}\nRefresh it with \`${command('replay', run.config)}\`, and commit the recording.`,
  };
}

function isRepeatOf(accepted: AcceptedRun, run: Run): boolean {
  const { factors, forecasts } = accepted;
  const fields = ['question', 'repeat', 'status', 'answer'] as const;
  const isSame =
    changedFactors(factors, run.factors).length === 0 &&
    forecasts.length === run.forecasts.length &&
    forecasts.every((forecast, i) => fields.every((field) => sameAnswer(forecast[field], run.forecasts[i]?.[field])));
  // The pool gives a worse query the same documents, so the same forecasts from it prove less.
  return isSame && (totalTally(run).evidence.pool === 0 || behavedDifferently(accepted.load(), run).size === 0);
}

/** It behaves as accepted on the old evidence, but a change may show only on what the top-ups found. */
function againstToppedUp(run: Run, toppedUp: AcceptedRun | undefined, input: GateInput): Judgement {
  const without = 'Without the top-ups made since it was accepted, it is unchanged.';
  if (toppedUp && !isRepeatOf(toppedUp, run)) {
    const judged = judgeChange(run, toppedUp.load(), input);
    return { ...judged, message: `${without} With them it is held to run ${toppedUp.id}. ${judged.message}` };
  }
  const withThem = toppedUp ? `With them it repeats run ${toppedUp.id}.` : 'With them it has no run to be held to.';
  return {
    status: 'pass',
    message: `${without} ${withThem} To move on, run \`${input.command('accept', run.config)}\`.`,
  };
}

function againstAccepted(run: Run, accepted: AcceptedRun | undefined, input: GateInput): Judgement {
  const fault = whyUnusable(run, input);
  if (fault) return fault;
  if (accepted) {
    if (isRepeatOf(accepted, run)) return identical(run.citations.size);
    const since = input.topUpsSince?.(run.config);
    if (since && isRepeatOf(accepted, since.before)) return againstToppedUp(run, since.toppedUp, input);
    return judgeChange(run, accepted.load(), input);
  }
  const replay = input.command('replay', run.config);
  return { status: 'stale', message: `It has no accepted run. Make one with \`${replay}\`, and commit the recording.` };
}

/** Evidence that has grown, as when another configuration is recorded, is the same evidence to trials that it left alone. */
function movedQuestions(accepted: Run, run: Run): string[] {
  const disturbed = behavedDifferently(accepted, run);
  const reworded = seenDifferently(accepted, run, 'questionHash');
  return [
    ...new Set([...seenDifferently(accepted, run, 'evidenceDigest').filter((id) => disturbed.has(id)), ...reworded]),
  ];
}

/** What can move a forecast without being a factor. */
function otherCauses(accepted: Run, run: Run): string[] {
  const failures = ({ trials }: Run): number =>
    trials.filter(({ problems }) => problems.some(({ kind }) => kind === 'upstream-error')).length;
  return [
    accepted.repeats !== run.repeats && 'repeats',
    accepted.generation !== run.generation && "the model's samples",
    failures(run) < failures(accepted) && 'requests that failed in the accepted run and are now answered',
  ].filter((cause) => cause !== false);
}

function judgeChange(run: Run, accepted: Run, input: GateInput): Judgement {
  const { study, command } = input;
  const refresh = `run \`${command('accept', run.config)}\`, and commit the recording.`;
  const stale = (why: string): Ruling => ({ status: 'stale', message: `${why} To hold it to a new run, ${refresh}` });
  // Only the questions of both, or a fitted calibration would move with every question added.
  const questions = input.questions.filter(({ id }) => accepted.citations.has(id) && run.citations.has(id));
  if (questions.length === 0) return stale('Its accepted run covers none of these questions.');
  const sides = [{ ...sideOf(accepted, { study }), name: `${run.config} as accepted` }, sideOf(run, { study })];
  const [baseline, candidate] = scoreRuns(sides, questions, study.onFailure) as [ScoredRun, ScoredRun];
  if (candidate.reasons.length > 0) return { status: 'invalid', message: candidate.reasons.join(' ') };
  if (baseline.reasons.length > 0) return stale(`Its accepted run is no longer valid. ${baseline.reasons.join(' ')}`);

  // Evidence or wording that has changed matters only where a forecast has too, which is checked next.
  const relation = relateRuns({ ...accepted, config: baseline.name, citations: run.citations }, run, input);
  const [comparison] = judge([{ baseline, candidate, relation }], criterionFor(study)) as [Contrast];
  const { changed: changedQuestions = 0, newlyFailed: lost = 0 } = comparison.changes ?? {};
  const moved = movedQuestions(accepted, run);
  if (changedQuestions > 0 && moved.length > 0) {
    const why = `Its forecasts changed, but so did the evidence or wording of ${counted(moved.length, 'question')} (${firstFew(moved)}), so the runs cannot be compared.`;
    return { ...stale(why), changedQuestions };
  }
  if (comparison.verdict === 'invalid') return { status: 'invalid', message: comparison.reasons.join(' '), comparison };

  const { status, message } = rule(comparison, study.gate.failOn);
  if (status === 'pass' && study.onFailure === 'drop' && lost > 0) {
    const why = `It now fails on ${counted(lost, 'question')} that the accepted run answered, and onFailure 'drop' leaves them unjudged.`;
    return { status: 'invalid', message: `${why} Fix them, or ${refresh}`, changedQuestions, comparison };
  }
  const added = run.citations.size - questions.length;
  const uncovered = added > 0 ? ` The accepted run lacks ${counted(added, 'question')}; to cover all, ${refresh}` : '';
  const causes = [...relation.changed, ...otherCauses(accepted, run)];
  const cause = changedQuestions > 0 && causes.length > 0 ? `Changed: ${series(causes)}. ` : '';
  const removed = accepted.citations.size - questions.length;
  const unchecked =
    removed > 0 ? ` The scenario no longer lists ${counted(removed, 'question')} of the accepted run.` : '';
  const next = status === 'pass' ? unchecked + uncovered : ` If the change is intended, ${refresh}`;
  return { status, message: cause + message + next, changedQuestions, comparison };
}

function againstBaseline(comparison: Contrast, invalidSides: string[], { study }: GateInput): Judgement {
  if (invalidSides.length > 0)
    return {
      status: 'invalid',
      message: `It cannot be judged until the run of ${series(invalidSides)} is valid.`,
      comparison,
    };
  if (comparison.verdict === 'invalid') return { status: 'invalid', message: comparison.reasons.join(' '), comparison };
  return { ...rule(comparison, study.gate.failOn), changedQuestions: comparison.changes?.changed ?? 0, comparison };
}

/** Holds each run to its accepted one, and each of `gate.candidates` to the baseline. */
export function judgeGate(input: GateInput): GateResult {
  const { runs, study } = input;
  const blank = { acceptedRun: null, changedQuestions: 0, comparison: null };
  const checks = runs.map((run): GateCheck => {
    const accepted = input.acceptedRun(run.config);
    return {
      config: run.config,
      against: 'accepted',
      ...blank,
      ...againstAccepted(run, accepted, input),
      acceptedRun: accepted?.id ?? null,
    };
  });
  const { comparisons, configs } = input.comparison;
  for (const contrast of comparisons) {
    const { baseline, candidate, verdict } = contrast;
    const invalidSides = [baseline, candidate].filter((side) =>
      configs.some(({ name, valid }) => name === side && !valid),
    );
    // Two valid runs that cannot be compared are a fault that no other check would show.
    const isHeld = study.gate.candidates.includes(candidate) || (verdict === 'invalid' && invalidSides.length === 0);
    if (isHeld)
      checks.push({
        config: candidate,
        against: 'baseline',
        ...blank,
        ...againstBaseline(contrast, invalidSides, input),
      });
  }
  const statuses = new Set(checks.map(({ status }) => status));
  const untrusted = statuses.has('stale') || statuses.has('invalid');
  const exitCode = untrusted ? EXIT.untrusted : statuses.has('fail') ? EXIT.gateFailed : EXIT.done;
  return { passed: exitCode === EXIT.done, exitCode, failOn: study.gate.failOn, checks };
}
