import { sha256 } from '../domain/hash.ts';
import { canonicalJson } from '../domain/json.ts';
import type { VisibleConfig } from '../domain/pipeline.ts';
import type { Factors } from '../domain/study.ts';
import type { Trial } from '../domain/trial.ts';

export function visibleConfig(
  { model, prompt, params, stages }: Factors,
  member: number,
  stage?: string | null,
): VisibleConfig {
  const own = Array.isArray(model) ? (model[member] ?? '') : model;
  if (stage === undefined || stage === null) return { model: own, prompt, params };
  const settings = stages.find(({ name }) => name === stage);
  return { model: settings?.model ?? own, prompt: settings?.prompt ?? '', params: { ...params, ...settings?.params } };
}

/** All that a configuration shows one of its members or stages. Trials with the same key and input are the same trial. */
export function trialKey(factors: Factors, member: number, stage: string | null = null): string {
  return canonicalJson([visibleConfig(factors, member, stage), member, stage, factors.evidence, factors.guards]);
}

export function memberKeys(factors: Factors): string[] {
  return Array.from({ length: factors.members }, (_, member) => trialKey(factors, member));
}

/** Where a trial stands in its run. */
export function placeOf({
  question,
  repeat,
  member,
  stage,
}: Pick<Trial, 'question' | 'repeat' | 'member' | 'stage'>): string {
  return JSON.stringify([question, repeat, member, stage]);
}

/** The trial that stands in the same place among another run's trials of a question. Fewer members take turns. */
export function twinOf(
  { repeat, member, stage }: Pick<Trial, 'repeat' | 'member' | 'stage'>,
  trials: readonly Trial[],
): Trial | undefined {
  const alike = trials.filter((trial) => trial.stage === stage && trial.repeat === repeat);
  return alike.find((trial) => trial.member === member % alike.length);
}

/** What a trial can see, as a hash. A recorded failure comes back only to the trial that has the same. */
export function trialIdentity(factors: Factors, repeat: number, member: number, stage: string | null): string {
  return sha256(canonicalJson([visibleConfig(factors, member, stage), repeat, member, stage]));
}
