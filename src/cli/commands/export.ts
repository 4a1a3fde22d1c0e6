import { Option } from 'commander';
import { InputError } from '../../domain/errors.ts';
import { counted } from '../../domain/phrasing.ts';
import { collect, printJson, type Register } from '../command.ts';

type Format = 'jsonl' | 'har';

interface Options {
  output?: string;
  format?: Format;
  question?: string[];
  modelCalls?: boolean;
  json?: boolean;
}

function formatOf(output: string | undefined): Format {
  if (output === undefined || /\.(jsonl|ndjson)(\.gz)?$/i.test(output)) return 'jsonl';
  if (/\.har(\.gz)?$/i.test(output)) return 'har';
  throw new InputError(
    `--output ${output}: the file's ending picks the format. End it in .jsonl or .har, or give --format.`,
  );
}

export const register: Register = (program) => {
  program
    .command('export')
    .description("write a recording's evidence as JSON Lines or HAR")
    .argument('<recording>', 'the recording to read')
    .option('--output <file>', 'a .jsonl or .har file, with .gz to compress it (default: standard output)')
    .addOption(new Option('--format <format>', "instead of the file's ending").choices(['jsonl', 'har']))
    .option('--question <id>', 'only this question (repeatable)', collect)
    .option('--model-calls', 'add the model calls, which are left out otherwise')
    .option('--json', 'print what was written as JSON; needs --output')
    .action(async (recording: string, { output, question, modelCalls, json, ...options }: Options) => {
      const format = options.format ?? formatOf(output);
      if (json && output === undefined)
        throw new InputError('--json needs standard output for itself. Add --output <file>.');
      const [{ exportTraffic }, { checkOutputs, endingOf }] = await Promise.all([
        import('../../commands/export.ts'),
        import('../output-files.ts'),
      ]);
      if (output !== undefined) checkOutputs([output], { inputs: [recording], endings: [endingOf(output)] });
      const exported = await exportTraffic(recording, {
        output: output ?? process.stdout,
        format,
        questions: question,
        modelCalls,
      });
      if (json) printJson({ schemaVersion: 1, output, format, ...exported });
      else if (output !== undefined)
        process.stderr.write(
          `Wrote ${output}: ${counted(exported.exchanges, 'exchange')} of ${counted(exported.questions, 'question')}\n`,
        );
      if (exported.modelCallsLeftOut > 0)
        process.stderr.write(
          `Left out ${counted(exported.modelCallsLeftOut, 'model call')}; --model-calls adds them.\n`,
        );
    });
};
