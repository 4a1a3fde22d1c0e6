// What must hold after every step.
import { copyFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';
import { check, compare, replay } from '../../../src/index.ts';
import { CONFIGS, forecastsIn } from './expected-history.ts';

const OUTDATED = [
  'question-changed',
  'settings-changed',
  'code-changed',
  'older-samples',
  'evidence-added',
  'fields-added',
  'questions-uncovered',
  'shard',
];

const scoresOf = ({ questions, brier, logScore, ece, sharpness, auc }) => [
  questions,
  brier,
  logScore,
  ece,
  sharpness,
  auc,
];

function replayCopy({ scenario, recording, path }) {
  copyFileSync(recording, path('copy.db'));
  return replay(scenario, { recording: path('copy.db'), offline: true });
}

function expectEqualOrExplained(history, name, compared, replayed, isUpToDate) {
  const [summary, fresh] = [compared, replayed].map(({ configs }) => configs.find((config) => config.name === name));
  const { forecasts } = history.latest(name);
  const causes = history.causes(name);
  const codes = summary.findings.map(({ code }) => code).filter((code) => OUTDATED.includes(code));
  const about = `compare of ${name}, with the findings [${codes}] and the true causes [${causes}]`;
  if (isUpToDate) expect(codes, about).toEqual([]);

  const isReworded = causes.includes('question-changed');
  expect(summary.valid, `validity in ${about}: ${summary.reasons}`).toBe(forecasts !== null && !isReworded);
  if (!summary.valid) {
    expect(summary.brier, about).toBeNull();
    expect(summary.reasons, about).not.toEqual([]);
    if (forecasts) expect(codes, about).toContain('question-changed');
    return;
  }

  const shown = forecastsIn(compared, name);
  const latest = Object.fromEntries(Object.entries(forecasts).filter(([id]) => history.ids.includes(id)));
  expect(shown, `the latest run in ${about}`).toEqual(latest);
  expect(summary.brier, about).toBeCloseTo(history.brierOf(latest), 12);
  if (isUpToDate || isDeepStrictEqual(shown, history.behaviour[name])) {
    expect(scoresOf(summary), about).toEqual(scoresOf(fresh));
    return;
  }
  const explained = codes.filter((code) => causes.includes(code));
  expect(explained, `a replay differs from ${about}`).not.toEqual([]);
  const told = [...summary.warnings, ...compared.warnings.filter((warning) => warning.includes(`"${name}"`))];
  expect(told, about).not.toEqual([]);
}

async function expectTrueComparison(history, { scenario }, replayed, upToDate) {
  const names = CONFIGS.filter((name) => history.latest(name));
  if (names.length === 0) return expect(compare(scenario)).rejects.toThrow('no finished run');
  const compared = await compare(scenario);
  expect(compared.configs.map(({ name }) => name)).toEqual(names);
  for (const name of names) expectEqualOrExplained(history, name, compared, replayed, upToDate.includes(name));
}

async function expectTrueGate(history, { scenario }) {
  const { gate } = await check(scenario);
  for (const name of CONFIGS) {
    const { status, message } = gate.checks.find(({ config, against }) => config === name && against === 'accepted');
    expect(status === 'pass', `check of ${name}: ${message}`).toBe(history.behavesAsAccepted(name));
  }
  expect(gate.passed).toBe(CONFIGS.every((name) => history.behavesAsAccepted(name)));
}

/** `upToDate` names the configurations that the step has just run whole, as the scenario has them. */
export async function expectInvariants(history, study, upToDate = []) {
  const replayed = await replayCopy(study);
  history.behaviour = Object.fromEntries(CONFIGS.map((name) => [name, forecastsIn(replayed, name)]));
  await expectTrueComparison(history, study, replayed, upToDate);
  await expectTrueGate(history, study);
}
