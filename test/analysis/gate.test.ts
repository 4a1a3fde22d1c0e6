import { expect, test } from 'vitest';
import { judgeGate } from '../../src/analysis/gate/gate.ts';
import { gateResultSchema } from '../../src/analysis/gate/gate-result.ts';
import { DEFAULT_STUDY } from '../../src/domain/study.ts';
import { compare, QUESTIONS, questionsOf, runOf } from '../support/runs.ts';

function gate(runs, accepted, { questions = QUESTIONS, ...settings } = {}) {
  const study = { ...DEFAULT_STUDY, gate: { ...DEFAULT_STUDY.gate, ...settings } };
  const acceptedRun = (name) =>
    accepted.map((run) => ({ ...run, load: () => run })).find(({ config }) => config === name);
  const comparison = compare(runs, { study, questions });
  return gateResultSchema.parse(
    judgeGate({ runs, comparison, acceptedRun, questions, study, command: (name) => name }),
  );
}

const before = runOf('a', 0.7);
const CHANGES = {
  none: 0.7,
  rounding: 0.7 + 1e-15,
  improved: 0.85,
  slight: (i) => (i % 4 < 2 ? 0.71 : 0.69),
  doubtful: (i) => (i % 4 < 2 ? 0.95 : 0.55),
  regressed: 0.55,
};

test.each([
  ['none', [0, 0, 0], /Identical/],
  ['rounding', [0, 0, 0], /Identical/],
  ['improved', [0, 0, 1], /within the margin/],
  ['slight', [0, 0, 1], /within the margin/],
  ['doubtful', [1, 0, 1], /too few questions to tell/],
  ['regressed', [1, 1, 1], /regressed/],
])('a change that is %s exits %j under margin, worse and change', (change, codes, message) => {
  const results = ['margin', 'worse', 'change'].map((failOn) =>
    gate([runOf('a', CHANGES[change])], [before], { failOn }),
  );
  expect(results.map(({ exitCode }) => exitCode)).toEqual(codes);
  expect(results[0].checks[0].message).toMatch(message);
});

test('with too few questions for an interval, a change passes only if no outcomes could make it matter', () => {
  const few = (right) => gate([runOf('a', right, { count: 4 })], [runOf('a', 0.7, { count: 4 })]).checks[0];
  expect(few(0.702).status).toBe('pass');
  expect(few(0.9)).toMatchObject({ status: 'fail', message: expect.stringMatching(/too few questions/) });
});

test('stale: a model request that is not recorded, no accepted run, or no outcomes to judge by', () => {
  const staleRun = runOf('a', 'failed', { trial: () => ({ problems: [{ kind: 'stale', message: 'POST /v1/chat' }] }) });
  const open = questionsOf(40, () => ({ outcome: undefined }));
  for (const [result, command] of [
    [gate([staleRun], [before]), '`replay`'],
    [gate([before], []), '`replay`'],
    [gate([runOf('a', 0.8)], [before], { questions: open }), '`accept`'],
  ]) {
    expect(result).toMatchObject({
      exitCode: 3,
      checks: [{ status: 'stale', message: expect.stringContaining(command) }],
    });
  }
  expect(gate([before], [before], { questions: open }).exitCode).toBe(0);
});

test('evidence that grew since acceptance matters only if a forecast changed', () => {
  const onNewEvidence = (right) => {
    const run = runOf('a', right);
    run.citations.get('q0').evidenceDigest = 'grown';
    return gate([run], [before]).checks[0].status;
  };
  expect([onNewEvidence(0.7), onNewEvidence(0.8)]).toEqual(['pass', 'stale']);
});

test('evidence that grew does not hide a broken rule, where every trial did as before', () => {
  const run = { ...runOf('a', 0.3, { factors: { aggregation: { rule: 'median' } } }), trials: before.trials };
  run.citations.get('q0').evidenceDigest = 'grown';
  expect(gate([run], [before])).toMatchObject({
    exitCode: 1,
    checks: [{ message: expect.stringMatching(/regressed/) }],
  });
  run.citations.get('q0').questionHash = 'reworded';
  expect(gate([run], [before]).exitCode).toBe(3);
});

test('with too few of one outcome for a verdict, a plain regression still fails and a plain gain passes', () => {
  const questions = questionsOf(40, (i) => ({ outcome: Number(i < 4) }));
  const saying = (probability) => runOf('a', (i) => (i % 2 ? probability : 1 - probability));
  for (const failOn of ['margin', 'worse']) {
    const [broken] = gate([saying(0.9)], [saying(0.1)], { questions, failOn }).checks;
    expect(broken).toMatchObject({
      status: 'fail',
      message: expect.stringMatching(/regressed/),
      comparison: { withheld: true },
    });
  }
  expect(gate([saying(0.1)], [saying(0.9)], { questions }).exitCode).toBe(0);
  const quiet = questionsOf(40, () => ({ outcome: 0 }));
  expect(gate([saying(0.005)], [saying(0.08)], { questions: quiet }).checks[0].status).toBe('fail');
});

test('one resolved question does not vouch for large changes to the open ones', () => {
  const questions = questionsOf(40, (i) => (i > 0 ? { outcome: undefined } : {}));
  expect(gate([runOf('a', (i) => (i > 0 ? 0.1 : 0.701))], [before], { questions }).exitCode).toBe(1);
  expect(gate([runOf('a', 0.701)], [before], { questions }).exitCode).toBe(0);
});

test('it names removed questions, changed repeats and retried requests', () => {
  const said = (run, accepted) => gate([run], [accepted]).checks[0].message;
  expect(said(runOf('a', 0.7, { count: 30 }), before)).toMatch(/no longer lists 10 questions/);
  expect(said(runOf('a', 0.7, { repeats: 2 }), before)).toMatch(/Changed: repeats/);
  const degraded = runOf('a', 0.6, { trial: () => ({ problems: [{ kind: 'upstream-error', message: '503' }] }) });
  expect(said(before, degraded)).toMatch(/Changed: requests that failed/);
});

test('an added question does not move a fitted calibration', () => {
  const options = { factors: { calibration: { method: 'platt' } } };
  const right = (i) => (i % 5 === 0 ? 0.3 : 0.8);
  const [check] = gate([runOf('a', right, options)], [runOf('a', right, { ...options, count: 30 })], {
    failOn: 'change',
  }).checks;
  expect(check).toMatchObject({ status: 'pass', message: expect.stringMatching(/lacks 10 questions/) });
});

test('only gate.candidates are held against the baseline', () => {
  const runs = [before, runOf('weak', 0.55), runOf('strong', 0.85)];
  expect(gate(runs, runs).exitCode).toBe(0);
  expect(gate(runs, runs, { candidates: ['strong'] }).exitCode).toBe(0);
  const { exitCode, checks } = gate(runs, runs, { candidates: ['weak'] });
  expect([exitCode, checks.at(-1)]).toMatchObject([1, { config: 'weak', against: 'baseline', status: 'fail' }]);
});
