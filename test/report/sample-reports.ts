import { compareRuns } from '../../src/analysis/compare-runs.ts';
import { questionHash } from '../../src/domain/question.ts';
import { DEFAULT_STUDY } from '../../src/domain/study.ts';
import { emptyTally } from '../../src/domain/trial.ts';
import { reportOnTable } from '../../src/queries/build-report.ts';
import { chanceFor } from '../../src/simulation/chance.ts';

/** One text with something for every medium to misread. */
export const TRICKY =
  '=1+1 </script><img src=x onerror="window.ran=1"> **b** [l](javascript:ran=1) `c` a|b\\|c ]]> &amp; @octocat #12 \u001b[31m\u001b]0;title\u0007 \u202e日本語';

const FACTORS = {
  ...{ model: 'small', prompt: 'Weigh the base rate first.', params: {}, members: 1, aggregation: { rule: 'mean' } },
  ...{ stages: [], calibration: null, evidence: 'pool', guards: null },
};

/** `edge` is how far a configuration leans toward the truth; null fails the question's trial. */
function runOf(config, questions, { edge, factors = {}, problem, code = '' }, study) {
  const trials = questions.map(({ id, truth }, index) => {
    const lean = typeof edge === 'function' ? edge(index) : edge;
    const tally = emptyTally();
    tally.evidence[problem && index === 0 ? 'missed' : 'exact'] = 2;
    const answer = lean === null ? null : 0.5 + (truth ? lean : -lean) + 0.2 * (chanceFor(id).uniform() - 0.5);
    return {
      ...{ id: index + 1, question: id, repeat: 0, member: 0, stage: null, models: [], requestsHash: config, tally },
      ...{ status: lean === null ? 'failed' : 'ok', answer, reason: lean === null ? 'it threw' : null },
      problems: problem && index === 0 ? [{ kind: 'miss', message: problem }] : [],
    };
  });
  return {
    ...{ id: 0, config, code, study, repeats: 1, generation: 0, shard: null, status: 'complete', problems: [], trials },
    factors: { ...FACTORS, ...factors },
    citations: new Map(questions.map((one) => [one.id, { evidenceDigest: 'e', questionHash: questionHash(one) }])),
    forecasts: trials.map(({ question, status, answer, reason }) => {
      return { question, repeat: 0, status, aggregate: answer, stages: [], answer, reason };
    }),
  };
}

/** The report of a real comparison of made-up runs. */
export function sampleReport(
  configs,
  { size = 60, resolved = true, text = 'Will it rain?', study: changes = {}, ...options } = {},
) {
  const questions = Array.from({ length: size }, (_, index) => ({
    ...{ id: `q${index}`, text, truth: index % 2, topic: index % 4 < 2 ? 'rates' : 'sport' },
    ...(resolved && { outcome: index % 2 }),
  }));
  const study = { ...DEFAULT_STUDY, configs: Object.keys(configs), ...changes };
  const runs = Object.entries(configs).map(([name, spec]) => runOf(name, questions, spec, study));
  return reportOnTable(compareRuns(runs, { questions, study }, options), ['replay', 'my study.ts']);
}

export const everyVerdict = (options) =>
  sampleReport(
    {
      careful: { edge: 0.2 },
      sharp: { edge: 0.3, factors: { prompt: 'Weigh the newest poll first.' } },
      dull: { edge: 0.1, factors: { model: 'tiny' } },
      same: { edge: 0.2, factors: { aggregation: { rule: 'neyman', correlation: 0.3 } } },
      noisy: { edge: (index) => (index % 3 === 0 ? 0.03 : 0.3), factors: { members: 3 } },
      broken: { edge: 0.35, factors: { evidence: 'exact' }, problem: 'no recorded answer for "rates"' },
    },
    options,
  );

export const trickyReport = () =>
  sampleReport(
    {
      [`a ${TRICKY}`]: { edge: 0.2, factors: { prompt: TRICKY } },
      [TRICKY]: { edge: 0.1, factors: { prompt: `${TRICKY} </pre>`, model: TRICKY } },
      broken: { edge: 0.1, problem: TRICKY },
    },
    { text: TRICKY },
  );

export function withGate(report, statuses) {
  const checks = statuses.map((status, index) => ({
    ...{ config: report.configs[index].name, against: 'accepted', status, message: `It is ${status}.` },
    ...{ acceptedRun: 1, changedQuestions: 0, comparison: null },
  }));
  const exitCode = statuses.includes('stale') ? 3 : Number(statuses.includes('fail'));
  return { ...report, gate: { passed: exitCode === 0, exitCode, failOn: 'margin', checks } };
}
