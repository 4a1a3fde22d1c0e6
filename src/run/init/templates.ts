import { toCsv } from '../../report/csv.ts';
import { createWorld } from '../../simulation/world.ts';

/** Its files are in templates/<name>/, where a TypeScript file ends in `.ts.txt` so that the build copies it. */
export interface Template {
  name: string;
  description: string;
  /** Files that are computed, by path. */
  generate?(): Record<string, string>;
}

function simulatedQuestions(): Record<string, string> {
  const rows = createWorld().map(({ question: { id, text, asOf, outcome } }) => [id, text, asOf, outcome]);
  return { 'questions.csv': toCsv(['id', 'text', 'asOf', 'outcome'], rows) };
}

/** The first is the default. */
export const TEMPLATES: Template[] = [
  { name: 'starter', description: 'a small search agent and two prompts', generate: simulatedQuestions },
];
