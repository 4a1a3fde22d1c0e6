import { EXIT } from '../../domain/errors.ts';
import { counted, firstFew, series } from '../../domain/phrasing.ts';
import type { Question } from '../../domain/question.ts';
import type { Run, Study } from '../../domain/run.ts';
import { changedFactors } from '../../history/changed-factors.ts';
import { isStale } from '../../history/run-validity.ts';
import { criterionFor, sideOf } from '../compare-runs.ts';
import type { Comparison, Contrast } from '../comparison.ts';
import { judge, sharedLines } from '../contrast.ts';
import { relateRuns, seenDifferently } from '../relate-runs.ts';
import { type ScoredRun, scoreRuns } from '../scored-run.ts';
import type { SideForecast } from '../side.ts';
import { behavedDifferently } from '../unreached-factors.ts';
import type { GateCheck, GateResult } from './gate-result.ts';
import { changedLines, identical, type Ruling, rule } from './gate-rule.ts';

/** Most checks find nothing changed, which takes only the forecasts. `load` brings the rest. */
export interface AcceptedRun extends Pick<Run, 'id' | 'factors'> {
  forecasts: readonly SideForecast[];
  load(): Run;
}

export interface GateInput {
  /** Each configuration as it behaves now, and the comparison among them. */
  runs: readonly Run[];
  comparison: Comparison;
  acceptedRun(config: string): AcceptedRun | undefined;
  questions: readonly Question[];
  study: Study;
  /** The command line that the user would type. */
  command(name: 'replay' | 'accept', config: string): string;
}

type Finding = Ruling & Partial<Pick<GateCheck, 'changedQuestions' | 'comparison'>>;

function spoiled(run: Run, { comparison, command }: GateInput): Ruling | undefined {
  const reasons = comparison.configs.find(({ name }) => name === run.config)?.reasons.join('\n');
  if (!reasons) return undefined;
  if (!isStale(run)) return { status: 'invalid', message: reasons };
  return {
    status: 'stale',
    message: `${reasons}\nRefresh it with \`${command('replay', run.config)}\`, and commit the recording.`,
  };
}

function isRepeatOf({ factors, forecasts }: AcceptedRun, run: Run): boolean {
  const fields = ['question', 'repeat', 'status', 'probability'] as const;
  return (
    changedFactors(factors, run.factors).length === 0 &&
    forecasts.length === run.forecasts.length &&
    forecasts.every((forecast, i) => fields.every((field) => forecast[field] === run.forecasts[i]?.[field]))
  );
}

function againstAccepted(run: Run, accepted: AcceptedRun | undefined, input: GateInput): Finding {
  const fault = spoiled(run, input);
  if (fault) return fault;
  if (accepted)
    return isRepeatOf(accepted, run) ? identical(run.citations.size) : judgeChange(run, accepted.load(), input);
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

function judgeChange(run: Run, accepted: Run, input: GateInput): Finding {
  const { study, command } = input;
  const refresh = `run \`${command('replay', run.config)}\`, then \`${command('accept', run.config)}\`, and commit the recording.`;
  const stale = (why: string): Ruling => ({ status: 'stale', message: `${why} To hold it to a new run, ${refresh}` });
  // Only the questions of both, or a fitted calibration would move with every question added.
  const questions = input.questions.filter(({ id }) => accepted.citations.has(id) && run.citations.has(id));
  if (questions.length === 0) return stale('Its accepted run covers none of these questions.');
  const sides = [{ ...sideOf(accepted, study), name: `${run.config} as accepted` }, sideOf(run, study)];
  const [baseline, candidate] = scoreRuns(sides, questions, study.onFailure) as [ScoredRun, ScoredRun];
  if (candidate.reasons.length > 0) return { status: 'invalid', message: candidate.reasons.join(' ') };
  if (baseline.reasons.length > 0) return stale(`Its accepted run is no longer valid. ${baseline.reasons.join(' ')}`);

  const lines = sharedLines({ baseline, candidate });
  const changedQuestions = changedLines(lines).length;
  const moved = movedQuestions(accepted, run);
  if (changedQuestions > 0 && moved.length > 0) {
    const why = `Its forecasts changed, but so did the evidence or wording of ${counted(moved.length, 'question')} (${firstFew(moved)}), so the runs cannot be compared.`;
    return { ...stale(why), changedQuestions };
  }
  // Past that, evidence which grew since the accepted run has altered no forecast, and so does not matter.
  const relation = relateRuns({ ...accepted, config: baseline.name, citations: run.citations }, run);
  const [comparison] = judge([{ baseline, candidate, relation }], criterionFor(study)) as [Contrast];
  if (comparison.verdict === 'invalid') return { status: 'invalid', message: comparison.reasons.join(' '), comparison };

  const { status, message } = rule(lines, comparison, study.gate.failOn);
  const lost = lines.filter(([from, to]) => to.statuses.includes('failed') && !from.statuses.includes('failed')).length;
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

function againstBaseline(comparison: Contrast, scoredRuns: readonly ScoredRun[], { study }: GateInput): Finding {
  const [baseline, candidate] = [comparison.baseline, comparison.candidate].map((name) =>
    scoredRuns.find((scoredRun) => scoredRun.name === name),
  ) as [ScoredRun, ScoredRun];
  const spoilt = [baseline, candidate].filter(({ reasons }) => reasons.length > 0).map(({ name }) => name);
  if (comparison.verdict === 'invalid') {
    const message =
      spoilt.length > 0
        ? `It cannot be judged until the run of ${series(spoilt)} is valid.`
        : comparison.reasons.join(' ');
    return { status: 'invalid', message, comparison };
  }
  const lines = sharedLines({ baseline, candidate });
  return { ...rule(lines, comparison, study.gate.failOn), changedQuestions: changedLines(lines).length, comparison };
}

/** Holds each run to its accepted one, and each of `gate.candidates` to the baseline. */
export function judgeGate(input: GateInput): GateResult {
  const { runs, questions, study } = input;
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
  const isValid = (name: string): boolean => configs.some((config) => config.name === name && config.valid);
  // Two valid runs that cannot be compared are a fault that no other check would show.
  const held = comparisons.filter(
    ({ baseline, candidate, verdict }) =>
      study.gate.candidates.includes(candidate) || (verdict === 'invalid' && isValid(baseline) && isValid(candidate)),
  );
  const scoredRuns =
    held.length > 0
      ? scoreRuns(
          runs.map((run) => sideOf(run, study)),
          questions,
          study.onFailure,
        )
      : [];
  for (const contrast of held) {
    checks.push({
      config: contrast.candidate,
      against: 'baseline',
      ...blank,
      ...againstBaseline(contrast, scoredRuns, input),
    });
  }
  const statuses = new Set(checks.map(({ status }) => status));
  const untrusted = statuses.has('stale') || statuses.has('invalid');
  const exitCode = untrusted ? EXIT.untrusted : statuses.has('fail') ? EXIT.gateFailed : EXIT.done;
  return { passed: exitCode === EXIT.done, exitCode, failOn: study.gate.failOn, checks };
}
