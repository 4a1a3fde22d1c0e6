import { dirname, resolve } from 'node:path';
import type { Attribution } from '../compare/attribution.ts';
import type { Comparison } from '../compare/comparison.ts';
import type { GateResult } from '../compare/gate-result.ts';
import type { Question } from '../domain/question.ts';
import type { Run, Study } from '../domain/run.ts';
import { auditGuards } from '../guards/findings.ts';
import type { Recording } from '../store/recording.ts';
import { auditEvidence } from './audit/audit-evidence.ts';
import { commandLine, typedPath } from './command-line.ts';
import { diagnose } from './diagnose.ts';
import { nextSteps } from './next-steps.ts';
import type { Report } from './report.ts';

export interface ReportSource {
  comparison: Comparison;
  recording: Recording;
  runs: Run[];
  questions: Question[];
  study: Study;
  /** False skips what reads the documents (fairness, leakage, guards, diagnostics), for a command that must be quick. */
  audits?: boolean;
  /** The words after `samefacts` that give this result again, where that is not `replay` or `compare`. */
  command?: string[];
  gate?: GateResult;
  attribution?: Attribution;
}

/** Re-executing is the stronger proof; `compare` serves where the scenario is unknown or the runs did not all come from it. */
function reproducingCommand(
  { comparison, runs, study }: ReportSource,
  recording: string,
  scenario: string | null,
): string[] {
  const names = comparison.configs.map(({ name }) => name);
  const asInScenario = comparison.metric === study.gate.metric && comparison.baseline === study.configs[0];
  const modes = new Set(runs.map(({ factors }) => factors.evidence));
  if (!scenario || !asInScenario || names.some((name) => !study.configs.includes(name))) {
    return ['compare', recording, '--baseline', comparison.baseline, '--metric', comparison.metric];
  }
  return [
    ...['replay', scenario, '--offline'],
    ...(modes.size === 1 ? ['--evidence', ...modes] : []),
    ...(names.length < study.configs.length ? names.flatMap((name) => ['--config', name]) : []),
  ];
}

function audit({
  recording,
  runs,
  questions,
  study,
  comparison,
}: ReportSource): Pick<Report, 'fairness' | 'leakage' | 'guards' | 'diagnostics'> {
  // Scores by step would put figures beside a run that has none to be believed.
  const valid = runs.filter((run) => comparison.configs.some(({ name, valid }) => valid && name === run.config));
  return {
    ...auditEvidence({ recording, runs, questions, study, baseline: comparison.baseline }),
    guards: auditGuards(recording, runs) ?? undefined,
    diagnostics: diagnose(recording, valid, questions),
  };
}

/** Adds to a comparison what the recording knows about it. */
export function buildReport(source: ReportSource): Report {
  const { comparison, runs, study, gate, attribution } = source;
  const recording = typedPath(source.recording.path);
  const scenario = study.scenario && typedPath(resolve(dirname(source.recording.path), study.scenario));
  const findings = source.audits === false ? {} : audit(source);
  return {
    ...comparison,
    ...findings,
    recording: { path: recording, evidenceDigest: source.recording.evidenceDigest() },
    reproduce: commandLine(...(source.command ?? reproducingCommand(source, recording, scenario))),
    // A gate's messages name their own mends.
    next: gate || attribution ? [] : nextSteps({ ...findings, comparison, runs, recording, scenario }),
    ...(attribution && { attribution }),
    ...(gate && { gate }),
  };
}

/** The report on forecasts that no recording stands behind. `command` is the words after `samefacts`. */
export function reportOnTable(comparison: Comparison, command?: string[]): Report {
  return { ...comparison, recording: null, reproduce: command ? commandLine(...command) : null, next: [] };
}
