import { answerFields } from '../domain/answer.ts';
import type { Answer } from '../domain/pipeline.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { aggregateOf, answering, answerOf } from '../history/member-trials.ts';
import { ownMembers } from '../kinds/members.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import type { TrialSource } from './trial-spec.ts';

export interface MadeForecast {
  forecast: Forecast;
  trials: Trial[];
  /** Why a trial that it needed could not be had. */
  unavailable?: string;
}

/** One configuration's forecast for one question and repeat: its members, their aggregate, and then each stage. */
export async function makeForecast(
  config: ResolvedConfig,
  question: Question,
  repeat: number,
  source: TrialSource,
): Promise<MadeForecast> {
  const forecast: Forecast = {
    question: question.id,
    repeat,
    status: 'failed',
    aggregate: null,
    stages: [],
    answer: null,
    reason: null,
  };
  const trials: Trial[] = [];
  const end = (fields: Partial<Forecast>): MadeForecast => ({ forecast: { ...forecast, ...fields }, trials });
  const lacking = (unavailable: string): MadeForecast => ({ ...end({ reason: unavailable }), unavailable });

  const { members: size, stages } = config.factors;
  for (const trial of await Promise.all(
    Array.from({ length: size }, (_, member) => source({ config, repeat, member })),
  )) {
    if ('unavailable' in trial) return lacking(trial.unavailable);
    trials.push(trial);
  }
  const failed = trials.find(({ status }) => status === 'failed');
  if (failed) return end({ reason: size > 1 ? `Member ${failed.member}: ${failed.reason}` : failed.reason });

  const aggregated = aggregateOf(config, question, trials);
  if (aggregated === null)
    return end({ status: 'abstained', reason: trials.find(({ reason }) => reason)?.reason ?? null });
  forecast.aggregate = aggregated;

  const members = answering(trials).map((trial) => Object.assign(answerOf(trial), { member: trial.member }));
  let answer = aggregated;
  let earlier: (Answer<'mixed'> & { stage: string })[] = [];
  for (const { name } of stages) {
    const input = { members, aggregate: aggregated, earlier, ...answerFields(answer) };
    const trial = await source({ config, repeat, member: 0, stage: { name, input } });
    if ('unavailable' in trial) return lacking(trial.unavailable);
    trials.push(trial);
    if (ownMembers(trial)) return end({ reason: `The stage "${name}" returned members. Make it return one answer.` });
    if (trial.answer === null) return end({ status: trial.status, reason: trial.reason });
    answer = trial.answer;
    earlier = [...earlier, { ...answerOf(trial), stage: name }];
    forecast.stages.push({ stage: name, answer });
  }
  return end({ status: 'ok', answer });
}
