import type { Attribution } from '../analysis/attribution/attribution.ts';
import type { Comparison } from '../analysis/comparison.ts';
import type { GateResult } from '../analysis/gate/gate-result.ts';
import type { Report } from '../analysis/report.ts';
import { commandLine } from '../domain/command-line.ts';
import type { Question } from '../domain/question.ts';
import { isSample } from '../domain/run.ts';
import { auditGuards } from '../guards/findings.ts';
import type { Recording } from '../store/recording.ts';
import { versionOf } from '../store/versions.ts';
import { auditEvidence } from './audit-evidence.ts';
import { diagnose } from './diagnose.ts';
import { nextSteps } from './next-steps.ts';
import { keepUnstoredRuns } from './question-evidence.ts';
import { type Compared, studyCommands } from './study-commands.ts';

export interface ReportSource extends Compared {
  recording: Recording;
  questions: Question[];
  /** False skips what reads the documents (fairness, leakage, guards, diagnostics), for a command that must be quick. */
  audits?: boolean;
  /** The words after `samefacts` that give this result again, where that is not `replay` or `compare`. */
  command?: string[];
  gate?: GateResult;
  attribution?: Attribution;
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

function problemsOf({ comparison, runs }: ReportSource): Report['problems'] {
  return runs
    .filter((run) => comparison.configs.some(({ name, valid }) => !valid && name === run.config))
    .map(({ config, trials }) => ({
      config,
      questions: [...new Set(trials.flatMap(({ question, problems }) => (problems.length > 0 ? question : [])))],
    }));
}

/** Adds to a comparison what the recording knows about it. */
export function buildReport(source: ReportSource): Report {
  const { runs, study, gate, attribution } = source;
  const configs = source.comparison.configs.map((one) => ({ ...one, ...versionOf(source.recording, one.run ?? 0) }));
  const comparison = { ...source.comparison, configs };
  const commands = studyCommands(source);
  // A recording that was named alone may be a published one, so no next step runs its scenario or adds a run to it.
  const onScenario = source.options && commands.onScenario;
  keepUnstoredRuns(comparison.configs, source.recording, runs);
  const findings = source.audits === false ? {} : audit(source);
  const finished = source.recording.runs.finished();
  // An earlier day's whole run does not record today.
  const recordings = study.cumulative ? finished.filter(({ command }) => command !== 'replay').slice(-1) : finished;
  const isRecorded = !recordings.every(isSample);
  return {
    ...comparison,
    ...findings,
    problems: problemsOf(source),
    recording: { path: commands.recording, evidenceDigest: source.recording.evidenceDigest() },
    reproduce: source.command ? commandLine(...source.command) : commands.reproduce,
    // A gate's messages name their own fixes.
    next:
      gate || attribution
        ? []
        : nextSteps({ ...findings, ...commands, onScenario, comparison, runs, study, isRecorded }),
    ...(attribution && { attribution }),
    ...(gate && { gate }),
  };
}

/** The report on forecasts that no recording stands behind. `command` is the words after `samefacts`. */
export function reportOnTable(comparison: Comparison, command?: string[]): Report {
  return {
    ...comparison,
    recording: null,
    reproduce: command ? commandLine(...command) : null,
    next: [],
    problems: [],
  };
}
