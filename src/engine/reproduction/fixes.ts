import type { Cause } from '../../domain/trial.ts';
import type { LoadedScenario } from '../../scenario/load-scenario.ts';

export const RECORD_AGAIN = 'run `samefacts record` again';
export const IF_CODE_CHANGED =
  'If its code did change, say so with a new `revision` in the scenario, such as `revision: 2`.';

function againstState({ settings: { isolate, pipeline }, file }: LoadedScenario): string {
  if (typeof pipeline === 'object' && isolate) return `Turn off any cache that it keeps on disk, and ${RECORD_AGAIN}.`;
  if (isolate) {
    return `Your own modules are isolated, so it is on disk, or in a package: name that as \`isolate: { packages: ['name'] }\`, and ${RECORD_AGAIN}.`;
  }
  const byPath = typeof pipeline === 'function' && !file ? ', give the pipeline by its path' : '';
  return `Set \`isolate: true\` in the scenario${byPath}, and ${RECORD_AGAIN}.`;
}

function againstClock({ settings: { clock, isolate } }: LoadedScenario): string {
  if (clock === 'real') return `If that is today's, set \`clock: 'recorded'\` in the scenario, and ${RECORD_AGAIN}.`;
  if (!isolate) return `If it reads the clock as it loads, set \`isolate: true\` in the scenario, and ${RECORD_AGAIN}.`;
  return `If it was recorded under another \`clock\`, ${RECORD_AGAIN}. If not, use \`question.asOf\` for the time.`;
}

/** The cause in words, and the line of the scenario that removes it. */
export function fixFor(cause: Cause, scenario: LoadedScenario): string {
  const words: Record<Cause, string> = {
    clock: `Only a date or a time differs. ${againstClock(scenario)}`,
    cache: `It keeps results between trials, in a cache or a batcher. ${againstState(scenario)}`,
    queue: `One trial's requests are made for it by another, through a queue, a batcher or a cache that they share. ${againstState(scenario)}`,
    unknown: `It may keep state between trials, such as a cache or a queue. ${againstState(scenario)}`,
  };
  return words[cause];
}
