import { InputError } from '../../domain/errors.ts';
import { canonicalJson, isRecord } from '../../domain/json.ts';
import type { Published } from '../table.ts';

type Entry = Record<string, unknown>;

/** Correct, partly correct, incorrect and no answer. */
const GRADES = new Map<unknown, number>([
  ['C', 1],
  ['P', 0.5],
  ['I', 0],
  ['N', 0],
]);

const entry = (value: unknown): Entry => (isRecord(value) ? value : {});

/** A scorer's value may be an object of several scores. Its metrics then go by their keys, as they do in Inspect. */
function scoresOf(sample: Entry): Record<'scores' | 'reasons' | 'model_graded', Entry> {
  const all = Object.entries(entry(sample.scores)).flatMap(([scorer, score]) => {
    const { value, explanation, metadata } = entry(score);
    const byModel = scorer.startsWith('model_graded') || 'grading' in entry(metadata);
    const parts = isRecord(value) ? Object.entries(value) : [[scorer, value] as const];
    return parts.map(([key, value]) => ({ scorer, key, value, explanation, byModel }));
  });
  const isShared = (key: string): boolean => all.filter((other) => other.key === key).length > 1;
  const byName = (read: (score: (typeof all)[number]) => unknown): Entry =>
    Object.fromEntries(all.map((one) => [isShared(one.key) ? `${one.scorer}.${one.key}` : one.key, read(one)]));
  return {
    scores: byName(({ value }) => GRADES.get(value) ?? value),
    reasons: byName(({ explanation }) => explanation),
    model_graded: byName(({ byModel }) => byModel),
  };
}

function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join('\n');
  if (isRecord(content)) return content.role === 'system' ? '' : textOf(content.content ?? content.text);
  return typeof content === 'string' ? content : '';
}

function configOf({ model, task_args }: Entry): string {
  const settings = Object.entries(entry(task_args)).map(
    ([name, value]) => `${name}=${typeof value === 'string' ? value : canonicalJson(value)}`,
  );
  return settings.length > 0 && settings.join().length <= 40 ? `${model} ${settings.join(' ')}` : String(model);
}

/** A log of Inspect's in its JSON format, which holds one configuration. Its epochs are repeats. */
export const inspectLog: Published = (file, name) => {
  if (!isRecord(file) || !isRecord(file.eval) || !('task' in file.eval) || !('status' in file)) return undefined;
  const samples = Array.isArray(file.samples) ? file.samples.filter(isRecord) : [];
  if (samples.length === 0)
    throw new InputError(`${name}: this log holds no samples. Run Inspect without --no-log-samples.`);
  const config = configOf(file.eval);
  const rows = samples.map((sample) => {
    const { completion, choices } = entry(sample.output);
    return {
      ...entry(sample.metadata),
      question_id: sample.id,
      text: textOf(sample.input),
      config,
      repeat: sample.epoch,
      answer: completion ?? textOf(entry(Array.isArray(choices) && choices[0]).message),
      ...scoresOf(sample),
      reason: entry(sample.error).message,
    };
  });
  const unfinished = `its status is "${file.status}", so it may lack the samples that were slowest or failed.`;
  return { rows, warnings: file.status === 'success' ? [] : [unfinished] };
};
