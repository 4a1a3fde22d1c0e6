import { existsSync } from 'node:fs';
import { canBeScored } from '../analysis/marks.ts';
import { InputError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { answerId } from '../domain/scorer.ts';
import { suggest } from '../domain/suggest.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { latestOfEach } from '../history/series.ts';
import { toCsv } from '../report/csv.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';
import { answerAsText } from '../scorers/call-scorer.ts';
import { groupBy } from '../scoring/group-by.ts';
import { writePieces } from '../transfer/formats/write-pieces.ts';

export interface LabelOptions extends Pick<RunOptions, 'configs' | 'recording'> {
  /** The CSV file to write. It must not exist. */
  output: string;
  /** How many questions, counting those that have labels already. By default 100, or as many as have. */
  sample?: number | undefined;
  /** The scorer that the labels are for; by default the gate's, or the only one. */
  scorer?: string | undefined;
}

export interface LabelSheet {
  schemaVersion: 1;
  /** Null where every answer in the sample has a label already. */
  output: string | null;
  /** The one to fill in. */
  column: string;
  questions: number;
  answers: number;
}

const DEFAULT_SAMPLE = 100;

/** Its name, and that of its column of labels. */
function chooseScorer({ study, scenario }: Session, given: string | undefined): [scorer: string, column: string] {
  const names = [...scenario.scorers.keys()];
  if (names.length === 0)
    throw new InputError(`${scenario.place} has no scorer for labels to correct. Add one under scorers.`);
  const main = names.length === 1 ? names[0] : names.find((name) => name === study.gate.metric);
  const scorer = given ?? main;
  if (scorer === undefined)
    throw new InputError(`Say which scorer the labels are for, with --scorer: ${names.join(', ')}.`);
  if (!names.includes(scorer)) throw new InputError(`--scorer: unknown scorer "${scorer}". ${suggest(scorer, names)}`);
  // With several, the gate may move to another, and "label" would follow it.
  return [scorer, names.length === 1 ? 'label' : scorer];
}

function latestRuns({ scenario, recording }: Session, configs: LabelOptions['configs']): Run[] {
  const newest = latestOfEach(recording);
  const runs = chooseConfigs(scenario, configs).flatMap(({ name }) => newest.get(name) ?? []);
  if (runs.length === 0)
    throw new InputError(`${recording.path} has no answers to label. Run \`samefacts replay\` first.`);
  return runs.map(({ id }) => recording.runs.load(id));
}

/** By hash: random as far as any score goes, and yet a larger sample always begins with the smaller. */
const inSampleOrder = (questions: Question[]): Question[] =>
  questions
    .map((question) => ({ question, lot: sha256(`label ${question.id}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ question }) => question);

/**
 * Writes a random sample of answers for people to score. It shows neither who gave an answer nor what the judge made of
 * it, and leaves out those that the scenario's `labels` cover.
 *
 * @example
 * await label('scenario.ts', { output: 'labels.csv', sample: 100 });
 */
export async function label(scenario: ScenarioSource, options: LabelOptions): Promise<LabelSheet> {
  const { output, sample } = options;
  if (sample !== undefined && !(Number.isInteger(sample) && sample > 0))
    throw new InputError('--sample: give a whole number of questions, 1 or more.');
  if (existsSync(output))
    throw new InputError(
      `--output ${output}: it exists, and may hold labels. Name a new file, and list both under labels.`,
    );
  return withSession(scenario, { ...options, access: 'read', offline: true, stored: true }, async (session) => {
    const [scorer, column] = chooseScorer(session, options.scorer);
    const known = new Map(Object.entries(session.study.scorers?.[scorer]?.labels?.byAnswer ?? {}));
    const forecasts = groupBy(
      latestRuns(session, options.configs).flatMap((run) => run.forecasts),
      ({ question }) => question,
    );
    const ordered = inSampleOrder(
      session.questions.filter((question) => canBeScored(question) && forecasts.has(question.id)),
    );
    const [begun, untouched] = [ordered.filter(({ id }) => known.has(id)), ordered.filter(({ id }) => !known.has(id))];
    const questions = [...begun, ...untouched].slice(
      0,
      Math.max(begun.length, sample ?? (begun.length || DEFAULT_SAMPLE)),
    );

    const rows = questions.flatMap(({ id, text, outcome = [] }) =>
      [...new Map(forecasts.get(id)?.map(({ answer }) => [answerId(id, answer), answer]))]
        .filter(([key]) => known.get(id)?.[key] === undefined)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, answer]) => [
          id,
          key,
          text,
          [outcome].flat().join(' | '),
          answer === null ? '(no answer)' : answerAsText(answer),
          '',
        ]),
    );
    const header = ['question_id', 'answer_id', 'question', 'reference', 'answer', column];
    // Without the mark, Excel reads UTF-8 in a local code page.
    if (rows.length > 0) await writePieces(output, [`\ufeff${toCsv(header, rows)}`]);
    const asked = new Set(rows.map(([id]) => id)).size;
    return {
      schemaVersion: 1,
      output: rows.length > 0 ? output : null,
      column,
      questions: asked,
      answers: rows.length,
    };
  });
}
