import { probabilityIn } from '../domain/answer.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { visibleConfig } from '../history/trial-key.ts';
import { ensembleOf } from '../kinds/members.ts';
import { asCell, type CsvCell, toCsv } from './csv.ts';

const HEADER = [
  'question_id',
  'config',
  'member',
  'repeat',
  'probability',
  'answer',
  'confidence',
  'outcome',
  'cluster',
  'status',
  'member_model',
  'simulated',
];

/** A row for each member's own answer, before aggregation, stages and calibration. `score` reads it. */
export function renderMemberTable(runs: readonly Run[], questions: readonly Question[]): { csv: string; rows: number } {
  const byId = new Map(questions.map((question) => [question.id, question]));
  const rows = runs.flatMap(({ config, factors, trials, study }) =>
    ensembleOf(
      trials
        .filter(({ stage, question }) => stage === null && byId.has(question))
        .map((trial) => ({ ...trial, trialMember: trial.member })),
    )
      .members.sort((a, b) => a.question.localeCompare(b.question, 'en') || a.repeat - b.repeat || a.member - b.member)
      .map(({ question, member, repeat, answer, confidence, status, trialMember }): CsvCell[] => {
        const { outcome, cluster } = byId.get(question) as Question;
        const probability = probabilityIn(answer);
        const said = [probability, probability === null ? asCell(answer) : null, confidence];
        const { model } = visibleConfig(factors, trialMember);
        return [question, config, member, repeat, ...said, asCell(outcome), cluster, status, model, study.simulated];
      }),
  );
  return { csv: toCsv(HEADER, rows), rows: rows.length };
}
