import * as z from 'zod';
import type { Pipeline, Stage } from '../domain/pipeline.ts';
import { debate } from './debate.ts';
import { type Endpoint, endpointSchema, locateModel } from './endpoints.ts';
import { only, readOptions } from './options.ts';
import { research } from './research.ts';
import { sdkChat } from './sdk-chat.ts';
import { supervise } from './supervisor.ts';
import { tavilySearch } from './tavily.ts';
import type { SearchFunction, Tools } from './tools.ts';

export interface ForecasterOptions {
  /** Tavily unless given. */
  search?: SearchFunction;
  /** More places that serve models, by the prefix that selects them: `lab` serves the model `lab:my-model`. */
  endpoints?: Record<string, Endpoint>;
}

/** Two keys of a scenario. */
export interface Forecaster {
  /** One research agent; `members` makes a panel of them. */
  pipeline: Pipeline;
  stages: { debate: Stage; supervisor: Stage };
}

const optionsSchema = only({
  search: z.custom<SearchFunction>((value) => typeof value === 'function', 'expected a function').optional(),
  endpoints: z.record(z.string(), endpointSchema).default({}),
});

/**
 * Research agents, a debate and a supervisor, to spread into a scenario.
 *
 * @example
 * export default defineScenario({
 *   ...createForecaster(),
 *   questions: 'questions.csv',
 *   recording: 'study.db',
 *   configs: { panel: { model: 'ollama:llama3.1', members: 3, stages: { debate: false } } },
 * });
 */
export function createForecaster(options: ForecasterOptions = {}): Forecaster {
  const { search = tavilySearch(), endpoints } = readOptions(optionsSchema, options, 'options');
  const tools: Tools = { chat: sdkChat(endpoints), search, nameOf: (model) => locateModel(model, endpoints).name };
  return {
    pipeline: (input) => research(input, tools),
    stages: { debate: (input) => debate(input, tools), supervisor: (input) => supervise(input, tools) },
  };
}
