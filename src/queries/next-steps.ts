import type { Comparison } from '../analysis/comparison.ts';
import type { Report, Step } from '../analysis/report.ts';
import { commandLine } from '../domain/command-line.ts';
import { isSample, type Run } from '../domain/run.ts';
import type { Study } from '../domain/study.ts';
import type { StudyCommands } from './study-commands.ts';

interface Situation extends StudyCommands, Pick<Report, 'guards'> {
  comparison: Comparison;
  runs: Run[];
  study: Study;
  /** Whether the recording holds more than samples. */
  isRecorded: boolean;
}

function topUp({ comparison, runs, onScenario, choices, sample }: Situation): Step | undefined {
  const hasMiss = runs.some(
    ({ command, trials }) => command !== 'record' && trials.some(({ tally }) => tally.evidence.missed > 0),
  );
  const isWithheld = comparison.comparisons.some(
    ({ support }) => support?.doubt && support.doubt !== 'time' && support.canTopUp,
  );
  if (!onScenario || !(hasMiss || isWithheld)) return undefined;
  return {
    why: 'Get what the recording lacks, live and once:',
    command: onScenario('replay', '--top-up', ...choices, ...sample),
  };
}

function inspectFailure({ comparison, runs, recording }: Situation): Step | undefined {
  const invalid = new Set(comparison.configs.filter(({ valid }) => !valid).map(({ name }) => name));
  const trials = runs.filter(({ id, config }) => id > 0 && invalid.has(config)).flatMap((run) => run.trials);
  const trial =
    trials.find(({ status, tally }) => status === 'failed' || tally.evidence.missed + tally.modelCalls.stale > 0) ??
    trials.find(({ problems }) => problems.length > 0);
  return (
    trial && {
      why: 'See a trial that went wrong:',
      command: commandLine('show', recording, '--trial', String(trial.id)),
    }
  );
}

function runTheRest({ comparison, runs, study, onScenario, sample }: Situation): Step | undefined {
  if (!onScenario || !comparison.trusted || study.configs.length <= runs.length) return undefined;
  if (runs.length > 1 && runs.some(({ command }) => command !== 'record')) return undefined;
  return { why: 'Run every configuration on the frozen evidence:', command: onScenario('replay', ...sample) };
}

function runAllQuestions({ comparison, runs, onScenario, choices, isRecorded }: Situation): Step | undefined {
  if (!onScenario || !comparison.trusted || !runs.some(isSample)) return undefined;
  return isRecorded
    ? { why: 'Run all the questions, reusing these calls:', command: onScenario('replay', ...choices) }
    : { why: 'Record all the questions, reusing these calls:', command: onScenario('record') };
}

function addOutcomes({ comparison, recording }: Situation): Step | undefined {
  if (comparison.rows.some(({ outcome }) => outcome !== null)) return undefined;
  return { why: 'Add the outcomes once they are known:', command: commandLine('resolve', recording, 'outcomes.csv') };
}

function attribute({ comparison, onScenario }: Situation): Step | undefined {
  const tangled = comparison.comparisons.find(
    ({ changed, difference, identical }) =>
      changed.length > 1 && !changed.includes('code') && difference !== null && !identical,
  );
  if (!onScenario || !tangled) return undefined;
  return {
    why: 'Split the difference among the factors that changed:',
    command: onScenario('attribute', tangled.baseline, tangled.candidate),
  };
}

function reviewFlags({ guards, recording }: Situation): Step | undefined {
  if (!guards?.rows.some(({ flagged, blocked }) => flagged + blocked > 0)) return undefined;
  return { why: 'Review what the guards flagged or blocked:', command: commandLine('show', recording, '--flagged') };
}

function openPage({ runs, compare }: Situation): Step | undefined {
  if (runs.some(({ id }) => id === 0)) return undefined;
  return { why: 'See the questions and documents behind this:', command: compare('--output', 'report.html') };
}

function acceptChange({ comparison, runs, onScenario }: Situation): Step | undefined {
  const changed = comparison.comparisons.filter(
    ({ baseline, candidate, identical, verdict }) =>
      baseline === `${candidate}@accepted` && !identical && verdict !== 'worse',
  );
  if (!onScenario || !comparison.trusted || changed.length === 0 || runs.some(isSample)) return undefined;
  const configs = changed.flatMap(({ candidate }) => ['--config', candidate]);
  return { why: 'If this is the version to keep, hold check to it:', command: onScenario('accept', ...configs) };
}

const BY_URGENCY = [topUp, inspectFailure, runTheRest, runAllQuestions, addOutcomes, attribute, reviewFlags];
const OF_VERSIONS = [topUp, inspectFailure, runAllQuestions, addOutcomes, acceptChange, reviewFlags];

/** The most pressing step, if there is one, and the way to the details. */
export function nextSteps(situation: Situation): Step[] {
  const steps = situation.runs.some(({ versionOf }) => versionOf) ? OF_VERSIONS : BY_URGENCY;
  const [urgent] = steps.flatMap((step) => step(situation) ?? []);
  // A miss may be a fault and not a new search, so its trial is offered too.
  const failure = inspectFailure(situation);
  return [urgent, failure?.command === urgent?.command ? undefined : failure, openPage(situation)].filter(
    (step) => step !== undefined,
  );
}
