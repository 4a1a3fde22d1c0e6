import { sameJson } from '../domain/json.ts';
import { type Question, questionHash } from '../domain/question.ts';
import type { Run, RunHeader } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import type { Trial } from '../domain/trial.ts';
import { storedSource } from '../history/stored-source.ts';
import { kindOf } from '../kinds/index.ts';
import { redactFactors } from '../scenario/redact-factors.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { groupBy } from '../scoring/group-by.ts';
import { makeForecast } from './forecast.ts';
import { RunBuilder, type RunPlan } from './run-builder.ts';
import type { Session } from './session.ts';
import type { TrialSource } from './trial-spec.ts';

const REFRESH = 'Run `samefacts replay` without --stored.';

function storedTrials(source: Run | undefined, trials: Trial[], question: Question, factors: Factors): TrialSource {
  return async ({ repeat, member, stage }) => {
    if (!source)
      return {
        unavailable: `No stored run has this configuration's model, prompt, params, evidence, leakage and guards, with enough members and repeats. ${REFRESH}`,
      };
    const isCurrent = source.citations.get(question.id)?.questionHash === questionHash(question);
    const find = (name: string | null): Trial | undefined =>
      trials.find((trial) => trial.repeat === repeat && trial.member === member && trial.stage === name);
    const trial = isCurrent ? find(stage?.name ?? null) : undefined;
    if (!trial || (trial.answer !== null && !kindOf(question).fits(trial.answer, question))) {
      const fix = source.citations.has(question.id) ? REFRESH : 'If it is new, run `samefacts record`, then `replay`.';
      return { unavailable: `Run ${source.id} has no trial for question "${question.id}" as it now stands. ${fix}` };
    }
    if (!stage) return trial;
    const upTo = ({ stages, members }: Factors): unknown => [members, stages.slice(0, stage.input.earlier.length + 1)];
    const before = source.forecasts.find((forecast) => forecast.question === question.id && forecast.repeat === repeat);
    if (sameJson(before?.aggregate, stage.input.aggregate) && sameJson(upTo(source.factors), upTo(factors)))
      return trial;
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
  from?: RunHeader,
): Promise<Run[]> {
  const { recording, scenario } = session;
  const sources = configs.map(({ name, factors }) =>
    from
      ? recording.runs.loadSoFar(from.id)
      : storedSource(recording, scenario, {
          config: name,
          factors: redactFactors(factors, scenario.inspector),
          questions,
        }),
  );
  const runs: Run[] = [];
  for (const [at, config] of configs.entries()) {
    const source = sources[at];
    const builder = new RunBuilder(session, config, {
      ...plan,
      command: 'replay --stored',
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
          await makeForecast(config, question, repeat, trials),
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
