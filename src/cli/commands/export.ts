import type { ExportOptions } from '../../commands/export.ts';
import { InputError } from '../../domain/errors.ts';
import { exportNotes } from '../../report/transfers.ts';
import { unlessInterrupted, writeInterruptibly } from '../interrupt.ts';
import { checkOutputs } from '../output-files.ts';
import { type JsonFlag, printJson, printNotes } from '../print.ts';

interface Flags extends JsonFlag, Partial<Pick<ExportOptions, 'format' | 'modelCalls'>> {
  output?: string;
  question?: string[];
}

function formatOf(output: string | undefined): ExportOptions['format'] {
  if (output === undefined || /\.(jsonl|ndjson)(\.gz)?$/i.test(output)) return 'jsonl';
  if (/\.har(\.gz)?$/i.test(output)) return 'har';
  throw new InputError(
    `--output ${output}: the file's ending picks the format. End it in .jsonl or .har, or give --format.`,
  );
}

export async function run(recording: string, flags: Flags): Promise<void> {
  const { output, format = formatOf(output), modelCalls, json } = flags;
  const options = { format, modelCalls, questions: flags.question };
  if (output === undefined) {
    if (json) throw new InputError('--json needs standard output for itself. Add --output <file>.');
    const { exportTraffic } = await import('../../commands/export.ts');
    return printNotes(
      exportNotes(await unlessInterrupted(exportTraffic(recording, { ...options, output: process.stdout }))),
    );
  }
  checkOutputs([output], { inputs: [recording] });
  const exported = await writeInterruptibly(output, 'export', recording, { ...options, output });
  if (json) printJson({ schemaVersion: 1, output, format, ...exported });
  printNotes(exportNotes(exported, json ? undefined : output));
}
