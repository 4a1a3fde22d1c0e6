import type { ExportOptions } from '../../commands/export.ts';
import { InputError } from '../../domain/errors.ts';
import { exportNotes, memberNotes, withoutTextNotes } from '../../report/transfers.ts';
import { unlessInterrupted, writeInterruptibly } from '../interrupt.ts';
import { checkOutputs, refuseScenarioFiles } from '../output-files.ts';
import { type JsonFlag, printJson, printNotes } from '../print.ts';

interface Flags extends JsonFlag, Pick<ExportOptions, 'modelCalls'> {
  output?: string;
  format?: ExportOptions['format'] | 'members';
  question?: string[];
  withoutText?: boolean;
  keepQuotations?: boolean;
}

function formatOf(output: string | undefined): NonNullable<Flags['format']> {
  if (output === undefined || /\.(jsonl|ndjson)(\.gz)?$/i.test(output)) return 'jsonl';
  if (/\.har(\.gz)?$/i.test(output)) return 'har';
  if (/\.csv(\.gz)?$/i.test(output)) return 'members';
  throw new InputError(
    `--output ${output}: the file's ending picks the format. End it in .jsonl, .har or .csv, or give --format or --without-text.`,
  );
}

async function withoutText(recording: string, { output, keepQuotations, json }: Flags): Promise<void> {
  if (output === undefined || /\.(jsonl|ndjson|har|csv|gz)$/i.test(output))
    throw new InputError('--without-text writes a recording. Add --output <file>.db.');
  const exported = await writeInterruptibly(output, 'withoutText', recording, { output, keepQuotations });
  if (json) printJson({ schemaVersion: 1, output, ...exported });
  else printNotes(withoutTextNotes(exported, output));
}

async function members(recording: string, { output, json, question, modelCalls }: Flags): Promise<void> {
  if (question || modelCalls)
    throw new InputError('--question and --model-calls choose evidence, not members. Leave them out.');
  const { exportMembers } = await import('../../commands/publish.ts');
  const exported = await unlessInterrupted(exportMembers(recording, { output: output ?? process.stdout }));
  if (json) printJson({ schemaVersion: 1, output, format: 'members', ...exported });
  printNotes(memberNotes(exported, json ? undefined : output));
}

export async function run(recording: string, flags: Flags): Promise<void> {
  const { output, modelCalls, json } = flags;
  if (output !== undefined) checkOutputs([output], { inputs: [recording] });
  else if (json) throw new InputError('--json needs standard output for itself. Add --output <file>.');
  if (output !== undefined) await refuseScenarioFiles([output], recording);
  if (flags.withoutText) return withoutText(recording, flags);
  if (flags.keepQuotations)
    throw new InputError('--keep-quotations goes with --without-text. Add that, or leave it out.');
  const { format = formatOf(output) } = flags;
  if (format === 'members') return members(recording, flags);
  const options = { format, modelCalls, questions: flags.question };
  if (output === undefined) {
    const { exportTraffic } = await import('../../commands/export.ts');
    return printNotes(
      exportNotes(await unlessInterrupted(exportTraffic(recording, { ...options, output: process.stdout }))),
    );
  }
  const exported = await writeInterruptibly(output, 'export', recording, { ...options, output });
  if (json) printJson({ schemaVersion: 1, output, format, ...exported });
  printNotes(exportNotes(exported, json ? undefined : output));
}
