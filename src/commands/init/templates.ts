import type { Step } from '../../analysis/report.ts';
import { createWorld } from '../../simulation/world.ts';

/** Its files are in templates/<name>/, where a TypeScript file ends in `.ts.txt` so that the build copies it. */
export interface Template {
  name: string;
  description: string;
  /** What the user must know before running it. */
  note: string;
  /** What must be done before `record`. */
  setUp?: Step;
  /** Files that are computed, by path. */
  generate?(): Record<string, string>;
}

function simulatedQuestions(): Record<string, string> {
  const rows = createWorld().map(({ question: { id, text, asOf, outcome } }) => `${id},"${text}",${asOf},${outcome}\n`);
  return { 'questions.csv': `id,text,asOf,outcome\n${rows.join('')}` };
}

export const TEMPLATES: Template[] = [
  {
    name: 'starter',
    description: 'a small search agent and two prompts',
    note: 'It runs now, on a simulated search engine and model. The comments in scenario.ts say how to make it your own.',
    generate: simulatedQuestions,
  },
  {
    name: 'forecaster',
    description: 'research agents, a debate and a supervisor',
    note: 'It calls Tavily and a real model. Set TAVILY_API_KEY and OPENAI_API_KEY, or choose another model in scenario.ts.',
    setUp: { why: "Install the model's SDK:", command: 'npm install openai' },
  },
];
