import { InputError } from '../../domain/errors.ts';
import type { JsonObject } from '../../domain/json.ts';
import type { Forecast } from '../../domain/run.ts';
import type { Factors } from '../../domain/study.ts';
import type { TrialResult } from '../../domain/trial.ts';
import { aggregate, describeAggregation } from '../../scoring/aggregation.ts';
import { clamp } from '../../scoring/log-odds.ts';
import { searchesOf, type Trace, type TraceAgent } from './trace.ts';

type TraceResult = TrialResult & { answer: number | null };
export type TraceTrial = TraceResult & { member: number; stage: string | null };

/** What a trace concluded, in a run's terms. */
export interface TraceForecast {
  factors: Factors;
  trials: TraceTrial[];
  forecast: Omit<Forecast, 'question' | 'repeat'>;
  warnings: string[];
}

const BLANK = { answer: null, confidence: null, rationale: null, reason: null, details: null };
/** The chapter rounds to four places between steps. */
const ROUNDING = 0.001;
const SUPERVISOR_WEIGHT = new Map([
  ['high', 1],
  ['medium', 0.4],
]);

function memberResult({ p_yes, rationale, confidence, status, failure_reason }: TraceAgent): TraceResult {
  const reason = failure_reason ?? rationale ?? 'it gave no probability';
  if (status?.startsWith('abstain')) return { ...BLANK, status: 'abstained', reason };
  // Early traces put 0.5 in place of an agent that ran out of turns.
  const gaveUp = p_yes === 0.5 && /^max steps reached/i.test(rationale ?? '');
  if (p_yes === undefined || gaveUp) return { ...BLANK, status: 'failed', reason };
  return { ...BLANK, status: 'ok', answer: p_yes, confidence: confidence ?? null, rationale: rationale ?? null };
}

function membersOf({ agents, params, final_probability }: Trace): TraceResult[] {
  if (agents.length > 0) return agents.map(memberResult);
  const listed = params?.result?.agent_probs ?? [];
  const probabilities = listed.length > 0 ? listed : [final_probability ?? []].flat();
  return probabilities.map((answer) => ({ ...BLANK, status: 'ok', answer }));
}

function aggregationOf({ aggregation, params }: Trace): JsonObject {
  const method = aggregation?.method ?? (params?.result ? 'unstated' : 'mean');
  if (method === 'neyman') return describeAggregation({ rule: method, correlation: params?.correlation });
  return method === 'mean' || method === 'median' ? describeAggregation(method) : { rule: method };
}

/** A trace does not say which call was which debater's, so their model is known only where one made every call. */
function onlyModel({ llm_calls }: Trace): { model?: string } {
  const model = llm_calls[0]?.model;
  return model !== undefined && llm_calls.every((call) => call.model === model) ? { model } : {};
}

/** The book cuts snippets to 280 characters and an ellipsis before it publishes a trace. */
function cutSnippets(trace: Trace, place: string): string[] {
  const snippets = searchesOf(trace).flatMap(({ results }) => results.map(({ snippet = '' }) => snippet));
  const cut = snippets.filter((snippet) => /^.{270,280}…$/su.test(snippet)).length;
  if (cut === 0) return [];
  return [
    `${place}: ${cut} of its ${snippets.length} snippets were cut short when it was saved. Its agents read more than ` +
      'a replay will be served, and their rationales will seem less supported than they were.',
  ];
}

type Step = TrialResult & { stage: string; answer: number };

/** A trace keeps what each stage said, but not the blend after it; that is worked out as the chapter does. */
function stepsOf(trace: Trace, start: number): Step[] {
  const { debate, supervisor } = trace;
  const steps: Step[] = [];
  const last = debate?.rounds.at(-1);
  if (debate && last) {
    const turns = debate.rounds.flatMap((round) => [
      { side: 'for', probability: round.bull_probability, evidence: round.bull_key_evidence },
      { side: 'against', probability: round.bear_probability, evidence: round.bear_key_evidence },
    ]);
    steps.push({
      ...BLANK,
      stage: 'debate',
      status: 'ok',
      answer: 0.7 * start + 0.3 * ((last.bull_probability + last.bear_probability) / 2),
      rationale: `For: ${last.bull_argument ?? ''}\nAgainst: ${last.bear_argument ?? ''}`,
      details: { debate: turns.map((turn) => ({ ...turn, ...onlyModel(trace) })) },
    });
  }
  if (supervisor?.p_yes !== undefined) {
    const { p_yes: probability, confidence = 'low', rationale = null } = supervisor;
    const weight = SUPERVISOR_WEIGHT.get(confidence) ?? 0;
    const blend = (1 - weight) * (steps.at(-1)?.answer ?? start) + weight * probability;
    const details = { ruling: { probability, confidence } };
    steps.push({
      ...BLANK,
      stage: 'supervisor',
      status: 'ok',
      answer: clamp(blend, 0.01, 0.99),
      rationale,
      details,
    });
  }
  return steps;
}

/** The trace's final figure replaces a last blend that it follows from; any other is a step of its own. */
function endingOn(answer: number, steps: Step[], start: number, follows: boolean): Step[] {
  const last = steps.at(-1);
  if (last && follows) return steps.with(-1, { ...last, answer });
  if (!last && answer === start) return [];
  return [...steps, { ...BLANK, stage: 'final', status: 'ok', answer }];
}

export function forecastOf(trace: Trace, place: string): TraceForecast {
  const members = membersOf(trace);
  if (members.length === 0) throw new InputError(`${place}: this trace has no agents and no final_probability.`);
  const { aggregation, params, provider: model } = trace;
  const answers = members.flatMap(({ answer }) => answer ?? []);
  const stated = aggregation?.extremized_probability ?? aggregation?.raw_probability ?? params?.result?.aggregate;
  const start = answers.length === 0 ? null : (stated ?? aggregate('mean', answers));
  const steps = start === null ? [] : stepsOf(trace, start);
  const factors: Factors = {
    ...{ model, prompt: '', params: {}, members: members.length, aggregation: aggregationOf(trace) },
    ...{ stages: steps.map(({ stage }) => ({ name: stage })), calibration: null, evidence: 'pool', guards: null },
  };
  const trials = members.map((result, member): TraceTrial => ({ ...result, member, stage: null }));
  const cut = cutSnippets(trace, place);
  const failed = trials.find(({ status }) => status === 'failed');
  if (failed || start === null) {
    const reason = failed ? `Member ${failed.member}: ${failed.reason}` : 'every member abstained';
    const status = failed ? 'failed' : 'abstained';
    const warnings = failed ? [`${place}: its forecast counts as failed (${reason}).`, ...cut] : cut;
    return { factors, trials, warnings, forecast: { status, reason, aggregate: null, stages: [], answer: null } };
  }

  const blended = steps.at(-1)?.answer ?? start;
  const probability = trace.final_probability ?? blended;
  const follows = Math.abs(probability - blended) < ROUNDING;
  const all = endingOn(probability, steps, start, follows);
  const stages = (follows ? all : all.slice(-1)).map(({ stage, answer }) => ({ stage, answer }));
  const doubt = `${place}: final_probability does not follow from the chapter's blends. It is kept, and no stage is scored.`;
  return {
    factors,
    trials: [...trials, ...all.map((step) => ({ ...step, member: 0 }))],
    forecast: { status: 'ok', reason: null, aggregate: start, stages, answer: probability },
    warnings: follows ? cut : [doubt, ...cut],
  };
}
