import { emptyTally } from '../../../src/domain/trial.ts';

let ids = 0;

export const trial = (fields) => ({
  ...{ id: ++ids, question: 'q0', repeat: 0, member: 0, stage: null, status: 'ok', answer: 0.5 },
  ...{ confidence: null, rationale: null, reason: null, details: null, tally: emptyTally(), models: [], problems: [] },
  ...fields,
});

/** A run whose question `q<n>` has the nth row as its members' probabilities; null is an abstention. */
export const panelRun = (rows, factors = {}) => ({
  config: 'panel',
  study: {},
  factors: { members: rows[0].length, aggregation: { rule: 'mean' }, stages: [], ...factors },
  trials: rows.flatMap((row, at) => row.map((answer, member) => trial({ question: `q${at}`, member, answer }))),
  forecasts: [],
});

export const questionsWith = (outcomes, clusterOf = () => undefined) =>
  new Map(outcomes.map((outcome, at) => [`q${at}`, { id: `q${at}`, text: '?', outcome, cluster: clusterOf(at) }]));
