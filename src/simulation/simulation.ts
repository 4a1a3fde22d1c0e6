import type { Question } from '../domain/question.ts';
import { chatApi } from './chat-api.ts';
import { type Service, serveJson } from './json-server.ts';
import { answerSearch } from './search-engine.ts';
import { type Behaviour, standIn } from './stand-in.ts';
import { createWorld, type WorldOptions } from './world.ts';

/** A pipeline posts to `/search` here. The name resolves nowhere: `live.routes` maps it onto loopback. */
export const SEARCH_ORIGIN = 'http://search.invalid';
/** A pipeline posts to `/v1/chat/completions` here. */
export const MODEL_ORIGIN = 'http://model.invalid';

export interface SimulationOptions extends WorldOptions {
  /** Replaces what the stand-in model says. */
  behaviour?: Behaviour;
}

export interface Simulation {
  /** With their outcomes. */
  questions: Question[];
  /** For a scenario's `live.routes`. */
  routes: Record<string, string>;
  /** For a scenario's `evidence.sources`. */
  sources: { provider: string; origin: string }[];
  search: Service;
  model: Service;
  /** Lets days pass: the index reshuffles and gains articles. From day 55 it also reports the outcomes. */
  advance(days: number): void;
  stop(): Promise<void>;
}

/**
 * Starts a search engine in Tavily's format and a stand-in model in OpenAI's, over one seeded world.
 *
 * @example
 * const { questions, routes, sources } = await startSimulation();
 * export default { questions, live: { routes }, evidence: { sources }, simulated: true, ...theRest };
 */
export async function startSimulation({
  behaviour = standIn,
  seed = 1,
  ...size
}: SimulationOptions = {}): Promise<Simulation> {
  const world = createWorld({ seed, ...size });
  let day = 0;
  const search = await serveJson('/search', (body) => answerSearch(world, day, body));
  const model = await serveJson('/chat/completions', chatApi(behaviour, seed));
  return {
    questions: world.map(({ question }) => question),
    routes: { [SEARCH_ORIGIN]: search.origin, [MODEL_ORIGIN]: model.origin },
    sources: [{ provider: 'tavily', origin: SEARCH_ORIGIN }],
    search,
    model,
    advance(days) {
      day += days;
    },
    async stop() {
      await Promise.all([search.stop(), model.stop()]);
    },
  };
}
