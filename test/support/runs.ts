import { compareRuns } from '../../src/analysis/compare-runs.ts';
import { comparisonSchema } from '../../src/analysis/comparison.ts';
import { questionHash } from '../../src/domain/question.ts';
import { DEFAULT_STUDY } from '../../src/domain/study.ts';
import { emptyTally } from '../../src/domain/trial.ts';

export const questionsOf = (count, fields = (_index) => ({})) =>
  Array.from({ length: count }, (_, i) => ({ id: `q${i}`, text: `Question ${i}?`, outcome: i % 2, ...fields(i) }));

export const QUESTIONS = questionsOf(40);

const hashOf = (id) => questionHash({ id, text: `Question ${id.slice(1)}?` });

const FACTORS = {
  model: 'small',
  prompt: 'Forecast.',
  params: {},
  members: 1,
  aggregation: { rule: 'mean' },
  stages: [],
  calibration: null,
  evidence: 'pool',
  guards: null,
};

/**
 * A finished run of one member. `right` is the probability that it gives to what happens, or 'failed' or 'abstained',
 * or a function from a question's index and the repeat to one of those.
 */
export function runOf(
  config,
  right,
  { count = 40, repeats = 1, factors = {}, trial = (_index) => ({}), ...header } = {},
) {
  const trials = Array.from({ length: count * repeats }, (_, id) => {
    const [i, repeat] = [Math.floor(id / repeats), id % repeats];
    const result = typeof right === 'function' ? right(i, repeat) : right;
    const ok = typeof result === 'number';
    return {
      ...{ id, question: `q${i}`, repeat, member: 0, stage: null, confidence: null, rationale: null, details: null },
      ...{
        status: ok ? 'ok' : result,
        answer: ok ? Math.abs(1 - (i % 2) - result) : null,
        reason: ok ? null : 'no reply',
      },
      ...{ tally: emptyTally(), models: [], problems: [], requestsHash: 'same', ...trial(i) },
    };
  });
  return {
    ...{
      id: 1,
      config,
      factors: { ...FACTORS, ...factors },
      code: 'v1',
      command: 'replay',
      study: DEFAULT_STUDY,
      repeats,
    },
    ...{
      generation: 0,
      shard: null,
      status: 'complete',
      startedAt: '2026-01-01',
      finishedAt: '2026-01-01',
      problems: [],
    },
    citations: new Map(
      trials.map(({ question }) => [question, { evidenceDigest: 'e', questionHash: hashOf(question) }]),
    ),
    forecasts: trials.map(({ question, repeat, status, answer, reason }) => ({
      question,
      repeat,
      status,
      answer,
      reason,
      aggregate: answer,
      stages: [],
    })),
    trials,
    ...header,
  };
}

/** Through JSON and the schema, as a user's program would read it, so that a NaN anywhere fails. */
export function compare(runs, { study = {}, questions = QUESTIONS, ...options } = {}) {
  const comparison = compareRuns(runs, { questions, study: { ...DEFAULT_STUDY, ...study } }, options);
  return comparisonSchema.parse(JSON.parse(JSON.stringify(comparisonSchema.parse(comparison))));
}
