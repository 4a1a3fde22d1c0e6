import type { Comparison } from '../compare/comparison.ts';
import type { Run } from '../domain/run.ts';
import { commandLine } from './command-line.ts';
import type { Report, Step } from './report.ts';

interface Situation extends Pick<Report, 'fairness' | 'guards'> {
  comparison: Comparison;
  runs: Run[];
  recording: string;
  scenario: string | null;
}

const SPOILING = new Set(['miss', 'stale', 'escape', 'starved', 'provider-search']);

function inspectFailure({ comparison, runs, recording }: Situation): Step | undefined {
  const invalid = new Set(comparison.configs.filter(({ valid }) => !valid).map(({ name }) => name));
  const trial = runs
    .filter(({ id, config }) => id > 0 && invalid.has(config))
    .flatMap(({ trials }) => trials)
    .find(({ status, problems }) => status === 'failed' || problems.some(({ kind }) => SPOILING.has(kind)));
  if (!trial) return undefined;
  return {
    why: 'See the first trial that went wrong:',
    command: commandLine('show', recording, '--trial', String(trial.id)),
  };
}

function addOutcomes({ comparison, recording }: Situation): Step | undefined {
  if (comparison.rows.some(({ outcome }) => outcome !== null)) return undefined;
  return {
    why: 'Add the outcomes once they are known:',
    command: commandLine('resolve', recording, 'outcomes.csv'),
  };
}

function addCandidate({ comparison, scenario }: Situation): Step | undefined {
  if (!scenario || comparison.configs.length > 1) return undefined;
  return {
    why: 'Run other configurations of the scenario on the same evidence:',
    command: commandLine('replay', scenario),
  };
}

function serveAlike({ fairness, scenario }: Situation): Step | undefined {
  if (!scenario || !fairness?.pairs.some(({ homeAdvantage }) => homeAdvantage !== null)) return undefined;
  return { why: 'Serve both sides alike:', command: commandLine('replay', scenario, '--evidence', 'ranked') };
}

function reviewFlags({ guards, recording }: Situation): Step | undefined {
  if (!guards?.rows.some(({ flagged, blocked }) => flagged + blocked > 0)) return undefined;
  return { why: 'Review what the guards flagged or blocked:', command: commandLine('show', recording, '--flagged') };
}

function attribute({ comparison, scenario }: Situation): Step | undefined {
  const tangled = comparison.comparisons.find(
    ({ changed, difference, identical }) =>
      changed.length > 1 && !changed.includes('code') && difference !== null && !identical,
  );
  if (!scenario || !tangled) return undefined;
  return {
    why: 'Split the difference among the factors that changed:',
    command: commandLine('attribute', scenario, tangled.baseline, tangled.candidate),
  };
}

function openPage({ runs, recording, scenario }: Situation): Step | undefined {
  if (runs.some(({ id }) => id === 0)) return undefined;
  return {
    why: 'See the questions and documents behind this:',
    command: commandLine('compare', scenario ?? recording, '--output', 'report.html'),
  };
}

const BY_URGENCY = [inspectFailure, addOutcomes, addCandidate, serveAlike, attribute, reviewFlags];

/** The most pressing step, if there is one, and the way to the details. */
export function nextSteps(situation: Situation): Step[] {
  const [urgent] = BY_URGENCY.flatMap((step) => step(situation) ?? []);
  return [urgent, openPage(situation)].filter((step) => step !== undefined);
}
