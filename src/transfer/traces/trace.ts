import * as z from 'zod';
import { sha256 } from '../../domain/hash.ts';
import { isRecord } from '../../domain/json.ts';
import type { Question } from '../../domain/question.ts';
import { validate } from '../../domain/validate.ts';
import { readPublished } from '../../providers/dates.ts';

/** Null, absent and the empty string all mean none. */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
}

function listOf<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>[]> {
  return optional(z.array(schema)).transform((items) => items ?? []);
}

const probability = z.number().min(0).max(1);
const text = optional(z.string());
const date = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d/, 'expected an ISO date, such as 2026-06-09')
  .transform((spelled) => readPublished(spelled, new Date(0)))
  .pipe(z.string('there is no such date'));

const results = listOf(
  z.object({ title: text, url: text, snippet: text, published: text, score: optional(z.number()) }),
);

const agent = z.object({
  p_yes: optional(probability),
  rationale: text,
  confidence: optional(probability),
  status: text,
  failure_reason: text,
  traces: listOf(z.object({ action: z.string(), query: text, results })),
});

const round = z.object({
  bull_argument: text,
  bull_probability: probability,
  bull_key_evidence: listOf(z.string()),
  bear_argument: text,
  bear_probability: probability,
  bear_key_evidence: listOf(z.string()),
});

const traceSchema = z.object({
  notebook: text,
  provider: z.string(),
  created_at: date,
  question: z.object(
    {
      question: z.string().min(1),
      description: text,
      cutoff_date: optional(date),
      resolution_date: optional(date),
      resolved_outcome: optional(z.union([z.literal([0, 1]), z.boolean()], 'expected 0, 1 or null')),
    },
    'this trace is not about one question, so there is no forecast to import',
  ),
  params: optional(
    z.object({
      correlation: optional(probability),
      forecast_cutoff: optional(date),
      // The comparison of frameworks keeps its members here, and nothing under `agents`.
      variant: text,
      result: optional(z.object({ agent_probs: listOf(probability), aggregate: optional(probability) })),
    }),
  ),
  agents: listOf(agent),
  aggregation: optional(
    z.object({ method: text, raw_probability: optional(probability), extremized_probability: optional(probability) }),
  ),
  debate: optional(z.object({ rounds: listOf(round) })),
  supervisor: optional(
    z.object({
      search_results: optional(z.record(z.string(), results)),
      p_yes: optional(probability),
      confidence: text,
      rationale: text,
    }),
  ),
  final_probability: optional(probability),
  llm_calls: listOf(z.object({ model: text })),
});

/** One run of the forecaster in chapter 24 of Stefan Jansen's Machine Learning for Trading. */
export type Trace = z.output<typeof traceSchema>;
export type TraceAgent = z.output<typeof agent>;

export interface TraceSearch {
  /** The member that searched, or the supervisor. */
  by: number | 'supervisor';
  query: string;
  results: z.output<typeof results>;
}

export function isTrace(data: unknown): boolean {
  return isRecord(data) && 'agents' in data && 'question' in data && 'provider' in data;
}

export function readTrace(data: unknown, place: string): Trace {
  return validate(traceSchema, data, place);
}

/** Every search, in the order that they ran. */
export function searchesOf({ agents, supervisor }: Trace): TraceSearch[] {
  const byAgents = agents.flatMap(({ traces }, by) =>
    traces.flatMap(({ action, query, results }) => (action === 'search' && query ? [{ by, query, results }] : [])),
  );
  const bySupervisor = Object.entries(supervisor?.search_results ?? {});
  return [...byAgents, ...bySupervisor.map(([query, results]) => ({ by: 'supervisor' as const, query, results }))];
}

const ID_WORDS = 6;

/** A trace names no id, so its question's text gives one: the same for every trace of that question. */
export function questionIdOf({ question: { question } }: Trace): string {
  const words = question.toLowerCase().match(/[\p{L}\p{N}]{1,20}/gu) ?? [];
  return [...words.slice(0, ID_WORDS), sha256(question.trim()).slice(0, 6)].join('-');
}

/** Without a cutoff the agents searched the live web, so the question stands as of the run. */
export function questionOf({ question, params, created_at }: Trace, id: string): Question {
  const { description, cutoff_date, resolution_date, resolved_outcome } = question;
  return {
    id,
    text: question.question,
    asOf: cutoff_date ?? params?.forecast_cutoff ?? created_at,
    ...(description && { description }),
    ...(resolution_date && { resolvesAt: resolution_date.slice(0, 10) }),
    ...(resolved_outcome !== undefined && { outcome: resolved_outcome ? 1 : 0 }),
  };
}
