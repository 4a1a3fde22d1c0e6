import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { criterionFor } from '../analysis/compare-runs.ts';
import type { Comparison } from '../analysis/comparison.ts';
import { commandLine, typedPath } from '../domain/command-line.ts';
import { sameJson } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import { isSample, type Run } from '../domain/run.ts';
import type { Study } from '../domain/study.ts';
import { type QuestionChoice, sampleWords } from '../history/question-choice.ts';
import { latestOfEach } from '../history/series.ts';
import type { Recording } from '../store/recording.ts';

export interface Compared {
  comparison: Comparison;
  recording: Recording;
  questions: readonly Question[];
  runs: Run[];
  study: Study;
  /** The command's options; absent where only a recording was named. */
  options?: { recording?: string | undefined; against?: number | string | undefined } & QuestionChoice;
}

/** Commands that take up a comparison with the same choices that made it. */
export interface StudyCommands {
  recording: string;
  compare(...words: string[]): string;
  /** Undefined where the scenario is not at hand, as beside a recording that was copied elsewhere. */
  onScenario: ((command: string, ...words: string[]) => string) | undefined;
  /** The flags that picked these questions. */
  sample: string[];
  /** The flags that picked these configurations and this way of judging them. */
  choices: string[];
  reproduce: string;
}

function judgingOf(comparison: Comparison, study: Study): string[] {
  const { configs, comparisons, baseline, metric, margin, splits } = comparison;
  const versionOf = (name: string): string | undefined => configs.find((config) => config.name === name)?.versionOf;
  // The order of `--run` says which version of each configuration is its baseline.
  const arePaired =
    versionOf(baseline) && comparisons.every((one) => versionOf(one.baseline) === versionOf(one.candidate));
  // Named by their ids, versions have other names than they had under a label.
  const named = versionOf(baseline) ? `${versionOf(baseline)}@${configs[0]?.run}` : baseline;
  const reference = comparison.beforeOutcomes?.reference;
  return [
    ...(baseline === study.configs[0] || configs.length === 1 || arePaired ? [] : ['--baseline', named]),
    ...(metric === study.gate.metric ? [] : ['--metric', metric]),
    ...(margin === criterionFor(study, metric).margin ? [] : ['--margin', String(margin)]),
    ...(comparison.sequential === criterionFor(study).sequential
      ? []
      : [comparison.sequential ? '--sequential' : '--no-sequential']),
    ...(reference && reference !== study.reference ? ['--reference', reference] : []),
    ...[...new Set(splits.map(({ field }) => field))].flatMap((field) => ['--by', field]),
  ];
}

function choicesOf({ comparison, study, options }: Compared): string[] {
  const names = [...new Set(comparison.configs.map(({ name, versionOf = name }) => versionOf))];
  const against = options?.against === undefined ? [] : ['--against', String(options.against)];
  const all = names.length === study.configs.length && names.every((name) => study.configs.includes(name));
  return [...(all ? [] : names.flatMap((name) => ['--config', name])), ...against, ...judgingOf(comparison, study)];
}

/** The study that `compare` would take from these runs, unless the scenario knows something that the recording does not. */
function storedStudyOf({ recording, runs, questions, study }: Compared): Study | undefined {
  const stored = recording.runs.finished().findLast(({ id }) => runs.some((run) => run.id === id))?.study;
  const scoringOf = ({ gate, configs, modes, scenario, ...rest }: Study): object => rest;
  const isRescored = runs.some(({ judgements }) => judgements?.some(({ trial }) => trial.id < 0));
  if (!stored || isRescored || !sameJson(scoringOf(stored), scoringOf(study))) return undefined;
  const recorded = new Map(recording.questions.list().map((question) => [question.id, question]));
  const isListed = new Set(questions.map(({ id }) => id));
  const hasOthers = runs.some(({ citations }) => [...citations.keys()].some((id) => !isListed.has(id)));
  return !hasOthers && questions.every((question) => sameJson(question, recorded.get(question.id)))
    ? stored
    : undefined;
}

/** It names the runs, so a later edit or replay does not alter its result, and it executes and stores nothing. */
function comparingAgain(compared: Compared, scenario: string[] | undefined, ...words: string[]): string {
  const { comparison, recording, runs, study } = compared;
  const stored = storedStudyOf(compared);
  const source = (!stored && scenario) || [typedPath(recording.path)];
  const ids = runs.some(({ versionOf }) => versionOf)
    ? comparison.configs.map(({ run }) => run)
    : runs.map(({ id }) => id);
  const chosen = ids.flatMap((id) => ['--run', String(id)]);
  return commandLine('compare', ...source, ...chosen, ...judgingOf(comparison, stored ?? study), ...words);
}

export function studyCommands(compared: Compared): StudyCommands {
  const { runs, study, options } = compared;
  const ownRecording = options !== undefined && options.recording === undefined;
  const recording = typedPath(compared.recording.path);
  const scenario = study.scenario && typedPath(resolve(dirname(recording), study.scenario));
  const choices = choicesOf(compared);
  const elsewhere = ownRecording ? [] : ['--recording', recording];
  const isAtHand = scenario && existsSync(scenario);
  const onScenario = isAtHand
    ? (command: string, ...words: string[]) => commandLine(command, scenario, ...words, ...elsewhere)
    : undefined;
  const isStored = runs.every(({ id }) => id > 0);
  const byRun = (...words: string[]): string =>
    comparingAgain(compared, isAtHand ? [scenario, ...elsewhere] : undefined, ...words);
  const newest = latestOfEach(compared.recording);
  const areNewest = runs.every((run) => newest.get(run.config)?.id === run.id && !isSample(run));
  const compare = (...words: string[]): string =>
    isStored && !areNewest
      ? byRun(...words)
      : commandLine('compare', (ownRecording && scenario) || recording, ...choices, ...words);
  const sample = sampleWords(options);
  return { recording, compare, onScenario, sample, choices, reproduce: isStored ? byRun() : compare() };
}
