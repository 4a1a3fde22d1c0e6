import type { Grade } from '../guards/grading/grade-result.ts';
import { list } from './blocks.ts';
import { toCsv } from './csv.ts';
import { gradeParts } from './grade-blocks.ts';
import { markdownBlocks } from './markdown-blocks.ts';

function wrongRows({ guards }: Grade): string {
  const rows = guards.flatMap(({ name, wrong }) =>
    wrong.map(({ row, label, outcome, score, reasons, text }) => [
      name,
      row,
      label,
      outcome,
      score,
      reasons.join('; '),
      text,
    ]),
  );
  return toCsv(['guard', 'row', 'label', 'outcome', 'score', 'reasons', 'text'], rows);
}

/** By the ending of an `--output` file. */
export const GRADE_FORMATS = {
  html: async (grade) => (await import('./grade-html.ts')).renderGradeHtml(grade),
  md: (grade) =>
    markdownBlocks([
      ...list(grade.warnings, 'warning'),
      ...gradeParts(grade, { brief: false }).flatMap(({ blocks }) => blocks),
    ]),
  json: (grade) => `${JSON.stringify(grade, null, 2)}\n`,
  csv: wrongRows,
} satisfies Record<string, (grade: Grade) => string | Promise<string>>;
