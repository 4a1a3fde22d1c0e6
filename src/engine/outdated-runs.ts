import { counted, firstFew, series } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import { isOfOtherCode, pipelineCode } from '../scenario/pipeline-code.ts';
import { editsSince } from './edits-since.ts';

/** Warnings for stored runs, which are compared as they were made: that may no longer be what the scenario says. */
export function outdatedRuns(scenario: LoadedScenario, runs: readonly Run[]): string[] {
  const code = pipelineCode(scenario);
  const ofOtherCode: string[] = [];
  const warnings: string[] = [];
  for (const run of runs) {
    const config = scenario.configs.find(({ name }) => name === run.config);
    if (!config) continue;
    if (isOfOtherCode(run, code)) ofOtherCode.push(run.config);
    const edited = editsSince(run, config, scenario);
    if (edited.length > 0)
      warnings.push(
        `Run ${run.id} of "${run.config}" differs from the scenario in ${series(edited)}. Run \`samefacts replay\` to bring it up to date.`,
      );
  }
  if (ofOtherCode.length > 0)
    warnings.push(
      `The pipeline's code has changed since the trials of ${firstFew(ofOtherCode)} were made. Run \`samefacts replay\` to score it as it stands.`,
    );
  return warnings;
}

/** A warning for the questions that no run forecast, as when they were added later or fell between two shards. */
export function uncoveredQuestions(questions: readonly Question[], runs: readonly Run[]): string[] {
  const ids = questions
    .map(({ id }) => id)
    .filter((id) => runs.every(({ citations, shard }) => shard === null && !citations.has(id)));
  if (ids.length === 0) return [];
  return [
    `No run here covers ${counted(ids.length, 'question')} (${firstFew(ids)}). To add them, run \`samefacts record\`, then \`replay\`.`,
  ];
}
