import type { Step } from '../../analysis/report.ts';
import { quizItems } from '../../simulation/quiz.ts';
import { createWorld } from '../../simulation/world.ts';

/** Its files are in templates/<name>/, where a TypeScript file ends in `.ts.txt` so that the build copies it. */
export interface Template {
  name: string;
  kind: 'binary' | 'text';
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

function quizQuestions(): Record<string, string> {
  const rows = quizItems().map(({ subject, designer }) => `Who designed the ${subject}?,${designer}\n`);
  return { 'questions.csv': `question,answer\n${rows.join('')}` };
}

const RUNS_NOW =
  'It runs now, on a simulated search engine and model. The comments in scenario.ts say how to make it your own.';

export const TEMPLATES: Template[] = [
  {
    name: 'starter',
    kind: 'binary',
    description: 'a small search agent and two prompts',
    note: RUNS_NOW,
    generate: simulatedQuestions,
  },
  {
    name: 'forecaster',
    kind: 'binary',
    description: 'research agents, a debate and a supervisor',
    note: 'It calls Tavily and a real model. Set TAVILY_API_KEY and OPENAI_API_KEY, or choose another model in scenario.ts.',
    setUp: { why: "Install the model's SDK:", command: 'npm install openai' },
  },
  {
    name: 'text',
    kind: 'text',
    description: 'an agent that answers in text, two prompts and a judge',
    note: RUNS_NOW,
    generate: quizQuestions,
  },
];
