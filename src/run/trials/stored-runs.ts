import { whyInvalid } from '../../compare/run-validity.ts';
import { canonicalJson } from '../../domain/json.ts';
import { type Question, questionHash } from '../../domain/question.ts';
import type { Factors, Run, RunHeader, Trial } from '../../domain/run.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import type { Session } from '../session.ts';
import { makeForecast } from './forecast.ts';
import { RunBuilder, type RunPlan } from './run-builder.ts';
import { redactFactors, type TrialSource, visibleConfig } from './trial-spec.ts';

const REFRESH = 'Run `samefacts replay` without --stored.';

const same = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

/** Whether a stored run's members were shown what this configuration's would be. */
function hasMembersOf({ factors: stored }: RunHeader, wanted: Factors): boolean {
  const shown = (factors: Factors): unknown => [
    Array.from({ length: wanted.members }, (_, member) => visibleConfig(factors, member)),
    factors.evidence,
    factors.guards,
  ];
  return stored.members >= wanted.members && same(shown(stored), shown(wanted));
}

/** The newest valid run with the trials that a configuration needs, or else the newest that has them at all. */
function sourceFor(
  { recording, scenario, questions }: Session,
  config: ResolvedConfig,
  load: (id: number) => Run,
): Run | undefined {
  const wanted = redactFactors(config.factors, scenario.inspector);
  const stagesFit = ({ factors }: RunHeader): boolean =>
    wanted.stages.length === 0 || same([factors.stages, factors.aggregation], [wanted.stages, wanted.aggregation]);
  const candidates = recording.runs
    .finished()
    .filter((run) => hasMembersOf(run, wanted) && run.repeats >= scenario.settings.repeats)
    .reverse()
    .sort((a, b) => Number(stagesFit(b)) - Number(stagesFit(a)));
  const isWhole = (run: Run): boolean =>
    questions.every(({ id }) => run.citations.has(id)) && whyInvalid(run, scenario.study).length === 0;
  const best = candidates.find(({ id }) => isWhole(load(id))) ?? candidates[0];
  return best && load(best.id);
}

function storedTrials(source: Run | undefined, trials: Trial[], question: Question, factors: Factors): TrialSource {
  return async ({ repeat, member, stage }) => {
    if (!source)
      return { unavailable: `No stored run has this configuration's model, prompt, params and evidence. ${REFRESH}` };
    const isCurrent = source.citations.get(question.id)?.questionHash === questionHash(question);
    const find = (name: string | null): Trial | undefined =>
      trials.find((trial) => trial.repeat === repeat && trial.member === member && trial.stage === name);
    const trial = isCurrent ? find(stage?.name ?? null) : undefined;
    if (!trial)
      return {
        unavailable: `Run ${source.id} has no trial for question "${question.id}" as it now stands. ${REFRESH}`,
      };
    if (!stage) return trial;
    const upTo = ({ stages, members }: Factors): unknown => [members, stages.slice(0, stage.input.earlier.length + 1)];
    const before = source.forecasts.find((forecast) => forecast.question === question.id && forecast.repeat === repeat);
    if (before?.aggregate === stage.input.aggregate && same(upTo(source.factors), upTo(factors))) return trial;
    return {
      unavailable: `The stage "${stage.name}" would see other input than it did in run ${source.id}. ${REFRESH}`,
    };
  };
}

/** Runs made by aggregating stored trial results again. No pipeline is executed. */
export async function reaggregate(
  session: Session,
  configs: readonly ResolvedConfig[],
  questions: readonly Question[],
  plan: Omit<RunPlan, 'code'>,
): Promise<Run[]> {
  const { recording, scenario } = session;
  const loaded = new Map<number, Run>();
  const load = (id: number): Run => loaded.get(id) ?? (loaded.set(id, recording.runs.load(id)).get(id) as Run);
  const sources = configs.map((config) => sourceFor(session, config, load));
  const runs: Run[] = [];
  for (const [at, config] of configs.entries()) {
    const source = sources[at];
    const builder = new RunBuilder(session, config, {
      ...plan,
      code: source?.code ?? '',
      generation: source?.generation ?? plan.generation,
    });
    const byQuestion = groupBy(source?.trials ?? [], ({ question }) => question);
    const paidFor = new Set(source?.trials.map(({ id }) => id));
    const factors = redactFactors(config.factors, scenario.inspector);
    for (const question of questions) {
      const trials = storedTrials(source, byQuestion.get(question.id) ?? [], question, factors);
      const evidenceDigest =
        source?.citations.get(question.id)?.evidenceDigest ?? recording.questionDigest(question.id);
      for (let repeat = 0; repeat < scenario.settings.repeats; repeat++) {
        builder.add(
          await makeForecast(config, question.id, repeat, trials),
          { evidenceDigest, questionHash: questionHash(question) },
          paidFor,
        );
      }
    }
    for (const problem of source?.problems ?? []) builder.report(problem);
    runs.push(builder.finish());
  }
  return runs;
}
