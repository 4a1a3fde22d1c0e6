import { resolve } from 'node:path';
import { typedPath } from '../domain/command-line.ts';
import { InputError } from '../domain/errors.ts';
import { firstFew } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { Study } from '../domain/study.ts';
import { metricsOf } from '../kinds/index.ts';
import { checkMetric } from '../kinds/metrics.ts';
import { type ResolvedScorer, resolveScorers } from '../scorers/scorers-schema.ts';
import { readQuestions } from '../tables/read-questions.ts';
import { EmptyTableError } from '../tables/table.ts';
import type { ParsedScenario } from './schema.ts';

interface Context {
  settings: ParsedScenario;
  folder: string;
  place: string;
}

const labelFiles = ({ labels = [] }: ParsedScenario): string[] =>
  [labels].flat().filter((one) => typeof one === 'string');

export function tablePaths(settings: ParsedScenario): string[] {
  const { questions = [] } = settings;
  if (Array.isArray(questions)) return labelFiles(settings);
  return [typeof questions === 'string' ? questions : questions.file, ...labelFiles(settings)];
}

/** Undefined where the recording's own are to be used. */
export async function loadQuestions({
  settings,
  folder,
  place,
}: Context): Promise<{ questions: Question[]; warnings: string[] } | undefined> {
  const { questions, kind } = settings;
  if (questions === undefined) return undefined;
  const noneToday = (error: unknown): { questions: Question[]; warnings: string[] } => {
    if (!settings.cumulative || !(error instanceof EmptyTableError)) throw error;
    return {
      questions: [],
      warnings: [`No question is listed today. ${error.message.replace(/ Add at least.*/, '')}`],
    };
  };
  if (Array.isArray(questions)) return readQuestions(questions, `${place}: questions`, { kind }).catch(noneToday);
  const { file, ...selection } = typeof questions === 'string' ? { file: questions } : questions;
  return readQuestions(typedPath(resolve(folder, file)), undefined, { ...selection, kind }).catch(noneToday);
}

export interface Metrics {
  /** What verdicts go by, unless a command says otherwise. */
  metric: string;
  scorers: Map<string, ResolvedScorer>;
  stated: Pick<Study, 'scorers'>;
  warnings: string[];
}

/** The scenario's scorers with their labels. Text that has no references goes by the first scorer, as nothing else can score it. */
export async function loadMetrics(
  { settings, folder, place }: Context,
  questions: Question[] | undefined,
): Promise<Metrics> {
  const scorers = resolveScorers(settings.scorers, place);
  const [builtIn, names] = [metricsOf(settings.kind), [...scorers.keys()]];
  // A cumulative study lists only today's questions, or none, and its metric must not change from day to day.
  const hasNoReferences =
    settings.kind === 'text' && (settings.cumulative || questions?.every(({ outcome }) => outcome === undefined));
  const metric = settings.gate.metric ?? (hasNoReferences ? names[0] : undefined) ?? (builtIn[0] as string);
  checkMetric(metric, [...builtIn, ...names], `${place}: gate.metric`);
  const stated: NonNullable<Study['scorers']> = Object.fromEntries(
    [...scorers].map(([name, { higherIsBetter }]) => [name, { higherIsBetter }]),
  );
  const metrics: Metrics = { metric, scorers, stated: names.length > 0 ? { scorers: stated } : {}, warnings: [] };
  if (settings.labels === undefined) return metrics;

  if (names.length === 0)
    throw new InputError(`${place}: labels: they correct a scorer, and there is none. Add one under scorers.`);
  const { readAnswerLabels } = await import('../tables/read-answer-labels.ts');
  const files = labelFiles(settings).map((file) => typedPath(resolve(folder, file)));
  const main = [metric, ...(names.length === 1 ? names : [])].find((name) => scorers.has(name));
  const { labels, warnings } = await readAnswerLabels(files.length > 0 ? files : [settings.labels], { names, main });
  for (const [name, own] of labels) Object.assign(stated[name] ?? {}, { labels: own });
  const known = new Set(questions?.map(({ id }) => id));
  const labelled = new Set(
    [...labels.values()].flatMap(({ byAnswer, byConfig }) => [...Object.keys(byAnswer), ...Object.keys(byConfig)]),
  );
  const strangers = questions && !settings.cumulative ? [...labelled].filter((id) => !known.has(id)) : [];
  if (strangers.length > 0)
    warnings.push(`${place}: labels: left out, as there are no such questions: ${firstFew(strangers)}.`);
  return { ...metrics, warnings };
}
