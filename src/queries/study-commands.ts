import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { criterionFor } from '../analysis/compare-runs.ts';
import type { Comparison } from '../analysis/comparison.ts';
import { commandLine, typedPath } from '../domain/command-line.ts';
import type { Run, Study } from '../domain/run.ts';

export interface Compared {
  comparison: Comparison;
  recording: { path: string };
  runs: Run[];
  study: Study;
  /** The command's options; absent where only a recording was named. */
  options?: { recording?: string | undefined };
}

/** Commands that take up a comparison with the same choices that made it. */
export interface StudyCommands {
  recording: string;
  compare(...words: string[]): string;
  /** Undefined where the scenario is not at hand, as beside a recording that was copied elsewhere. */
  onScenario: ((command: string, ...words: string[]) => string) | undefined;
  /** The flags that picked these configurations and this way of judging them. */
  choices: string[];
  reproduce: string;
}

function choicesOf({ comparison, study }: Compared): string[] {
  const { configs, baseline, metric, margin, splits } = comparison;
  const reference = comparison.beforeOutcomes?.reference;
  const names = configs.map(({ name }) => name);
  const all = names.length === study.configs.length && names.every((name) => study.configs.includes(name));
  return [
    ...(all ? [] : names.flatMap((name) => ['--config', name])),
    ...(baseline === study.configs[0] || names.length === 1 ? [] : ['--baseline', baseline]),
    ...(metric === study.gate.metric ? [] : ['--metric', metric]),
    ...(margin === criterionFor(study, metric).margin ? [] : ['--margin', String(margin)]),
    ...(comparison.sequential === criterionFor(study).sequential
      ? []
      : [comparison.sequential ? '--sequential' : '--no-sequential']),
    ...(reference && reference !== study.reference ? ['--reference', reference] : []),
    ...[...new Set(splits.map(({ field }) => field))].flatMap((field) => ['--by', field]),
  ];
}

/** `--evidence` leaves `none` alone, and runs in two other modes cannot have been given it. */
function servingOf(runs: Run[]): string[] {
  const [mode = 'none', other] = new Set(runs.map(({ factors }) => factors.evidence).filter((mode) => mode !== 'none'));
  const shard = runs[0]?.shard;
  return [...(other ? [] : ['--evidence', mode]), ...(shard ? ['--shard', shard] : [])];
}

export function studyCommands(compared: Compared): StudyCommands {
  const { runs, study, options } = compared;
  const ownRecording = options !== undefined && options.recording === undefined;
  const recording = typedPath(compared.recording.path);
  const scenario = study.scenario && typedPath(resolve(dirname(recording), study.scenario));
  const choices = choicesOf(compared);
  const compare = (...words: string[]): string =>
    commandLine('compare', (ownRecording && scenario) || recording, ...choices, ...words);
  const onScenario =
    scenario && existsSync(scenario)
      ? (command: string, ...words: string[]) =>
          commandLine(command, scenario, ...words, ...(ownRecording ? [] : ['--recording', recording]))
      : undefined;
  // Executing again is the stronger proof, where the scenario made every run.
  const replayable = runs.every(({ config, command }) => command !== 'import' && study.configs.includes(config));
  const reproduce =
    onScenario && replayable ? onScenario('replay', '--offline', ...servingOf(runs), ...choices) : compare();
  return { recording, compare, onScenario, choices, reproduce };
}
