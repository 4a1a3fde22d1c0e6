import type { ScenarioKind } from '../domain/question.ts';
import type { Scenario } from './schema.ts';

/**
 * Gives a scenario its types. It is checked when a command loads it.
 *
 * @example
 * export default defineScenario({
 *   questions: 'questions.csv',
 *   recording: 'rates.db',
 *   pipeline: ({ question, config }) => myAgent(question.text, config.prompt),
 *   configs: { careful: { prompt: { file: 'careful.md' } }, terse: { prompt: 'Answer in one line.' } },
 * });
 */
export function defineScenario<Kind extends ScenarioKind = 'binary'>(scenario: Scenario<Kind>): Scenario<Kind> {
  return scenario;
}
