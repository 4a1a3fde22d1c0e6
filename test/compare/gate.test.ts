import { expect, test } from 'vitest';
import { judgeGate } from '../../src/compare/gate.ts';
import { gateResultSchema } from '../../src/compare/gate-result.ts';
import { DEFAULT_STUDY } from '../../src/domain/run.ts';
import { compare, QUESTIONS, questionsOf, runOf } from './runs.ts';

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
  for (const result of [
    gate([staleRun], [before]),
    gate([before], []),
    gate([runOf('a', 0.8)], [before], { questions: open }),
  ]) {
    expect(result).toMatchObject({
      exitCode: 3,
      checks: [{ status: 'stale', message: expect.stringContaining('`replay`') }],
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
