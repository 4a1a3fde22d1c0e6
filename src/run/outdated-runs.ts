import { changedFactors } from '../compare/changed-factors.ts';
import { counted, firstFew, series } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import type { LoadedScenario } from './scenario/load-scenario.ts';
import { pipelineCode, ranOtherCode } from './scenario/pipeline-code.ts';
import { redactFactors } from './trials/trial-spec.ts';

/** Warnings for stored runs, which are compared as they were made: that may no longer be what the scenario says. */
export function outdatedRuns(scenario: LoadedScenario, questions: readonly Question[], runs: readonly Run[]): string[] {
  const code = pipelineCode(scenario);
  const current = runs.flatMap((run) => {
    const config = scenario.configs.find(({ name }) => name === run.config);
    return config ? { run, factors: redactFactors(config.factors, scenario.inspector) } : [];
  });
  const edits = current.flatMap(({ run, factors }) => {
    const edited = [
      ...changedFactors(run.factors, factors),
      ...(run.repeats === scenario.settings.repeats ? [] : ['repeats']),
    ];
    if (edited.length === 0) return [];
    return `Run ${run.id} of "${run.config}" differs from the scenario in ${series(edited)}. Run \`samefacts replay\` to bring it up to date.`;
  });
  const ofOtherCode = current.filter(({ run }) => ranOtherCode(run, code)).map(({ run }) => run.config);
  const unrun = questions.filter(({ id }) =>
    runs.every(({ citations, shard }) => shard === null && !citations.has(id)),
  );
  return [
    ...edits,
    ofOtherCode.length > 0 &&
      `The pipeline's code has changed since the newest run of ${firstFew(ofOtherCode)}. Run \`samefacts replay\` to score it as it stands.`,
    unrun.length > 0 &&
      `No run here covers ${counted(unrun.length, 'question')} of the scenario (${firstFew(unrun.map(({ id }) => id))}). Run \`samefacts record\`, then \`replay\`.`,
  ].filter((warning) => warning !== false);
}
