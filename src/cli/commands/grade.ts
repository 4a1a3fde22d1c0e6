import { type GradeOptions, grade } from '../../commands/grade/grade.ts';
import { EXIT } from '../../domain/errors.ts';
import { gradeParts } from '../../report/grade-blocks.ts';
import { GRADE_FORMATS } from '../../report/grade-formats.ts';
import { checkOutputs, formatOf, writeOutput } from '../output-files.ts';
import { print, printNotes } from '../print.ts';
import type { ReportFlags } from '../print-report.ts';

export async function run(table: string | undefined, flags: GradeOptions & ReportFlags): Promise<void> {
  const { output = [], guard = [] } = flags;
  const inputs = [table, flags.heldOut, flags.overrides, flags.recording, ...guard];
  checkOutputs(output, { inputs, formats: Object.keys(GRADE_FORMATS) });
  const result = await grade(table, flags);
  if (result.gate?.passed === false) process.exitCode = EXIT.gateFailed;
  print(result, flags, () => gradeParts(result, { brief: true }).flatMap(({ blocks }) => blocks));
  printNotes(result.warnings, 'warning: ');
  for (const path of output) {
    const render = GRADE_FORMATS[formatOf(path) as keyof typeof GRADE_FORMATS];
    await writeOutput(path, await render(result));
  }
}
