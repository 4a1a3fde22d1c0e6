import { sameJson } from '../domain/json.ts';
import type { Factors, Run, RunHeader } from '../domain/run.ts';
import { whyInvalid } from '../history/run-validity.ts';
import { pipelineCode } from '../scenario/pipeline-code.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { redactFactors, visibleConfig } from '../scenario/trial-spec.ts';
import type { Session } from './session.ts';

/** Whether a stored run's members were shown what this configuration's would be. */
function hasMembersOf({ factors: stored }: RunHeader, wanted: Factors): boolean {
  const shown = (factors: Factors): unknown => [
    Array.from({ length: wanted.members }, (_, member) => visibleConfig(factors, member)),
    factors.evidence,
    factors.guards,
  ];
  return stored.members >= wanted.members && sameJson(shown(stored), shown(wanted));
}

/**
 * Finds the run whose trials `--stored` aggregates again for a configuration. The newest may be an experiment that
 * was since undone, so the pipeline as it stands or as it was accepted comes first, in the newest samples.
 */
export function storedSources(session: Session): (config: ResolvedConfig) => Run | undefined {
  const { recording, scenario, questions, warnings } = session;
  const loaded = new Map<number, Run>();
  const load = (id: number): Run => loaded.get(id) ?? (loaded.set(id, recording.runs.load(id)).get(id) as Run);
  const isWhole = (run: Run): boolean =>
    questions.every(({ id }) => run.citations.has(id)) && whyInvalid(run, scenario.study).length === 0;
  const current = pipelineCode(scenario);
  const accepted = recording.runs.accepted();
  const { repeats, leakage } = scenario.settings;

  return (config) => {
    const wanted = redactFactors(config.factors, scenario.inspector);
    const stagesFit = ({ factors }: RunHeader): boolean =>
      wanted.stages.length === 0 ||
      sameJson([factors.stages, factors.aggregation], [wanted.stages, wanted.aggregation]);
    const candidates = recording.runs
      .finished()
      .filter((run) => hasMembersOf(run, wanted) && run.repeats >= repeats && run.study.leakage === leakage)
      .reverse();
    const isAccepted = ({ id, config }: RunHeader): boolean => accepted.get(config)?.id === id;
    const held = candidates.filter(isAccepted);
    const acceptedCode = (held.find((run) => run.config === config.name) ?? held.at(-1))?.code;
    const merits: ((run: RunHeader) => number | boolean)[] = [
      stagesFit,
      ({ code }) => code === current || code === acceptedCode,
      ({ generation }) => generation,
      ({ code }) => code === current,
    ];
    const ranked = candidates.toSorted(
      (a, b) => merits.map((merit) => Number(merit(b)) - Number(merit(a))).find(Boolean) ?? 0,
    );
    const best = ranked.find(({ id }) => isWhole(load(id))) ?? ranked[0];
    if (!best) return undefined;
    const rival = candidates.find(({ id, code }) => id > best.id && code !== best.code);
    if (rival && best.code !== current) {
      warnings.push(
        `--stored took the trials of "${config.name}" from run ${best.id}. The newer run ${rival.id} was made by other code; if that is the pipeline now, leave out --stored.`,
      );
    }
    return load(best.id);
  };
}
