import { basename } from 'node:path';
import { counted } from '../../domain/phrasing.ts';
import { printJson, type Register } from '../command.ts';

interface Options {
  into: string;
  question?: string;
  provider?: string;
  scenario?: string;
  capturedAt?: string;
  json?: boolean;
}

export const register: Register = (program) => {
  program
    .command('import')
    .description('bring HAR files, VCR cassettes, forecast traces, saved replies or an export into a recording')
    .argument('<file...>', 'the files to read, gzipped or not')
    .requiredOption('--into <recording>', 'the recording to add to; it is made if there is none')
    .option('--question <id>', "the question to file the evidence under (default: the file's own, or its name)")
    .option('--provider <name>', 'the search API that a self-hosted server in these files speaks')
    .option('--scenario <file>', 'apply its own providers, sources, ignored hosts and redaction rules')
    .option('--captured-at <date>', 'when the traffic was captured, for a file that does not say')
    .option('--json', 'print the result as JSON')
    .action(async (files: string[], { json, ...options }: Options) => {
      const [{ importTraffic }, { printBlocks }, { table }, { plainText }] = await Promise.all([
        import('../../commands/import.ts'),
        import('../print-blocks.ts'),
        import('../../report/blocks.ts'),
        import('../../report/plain-text.ts'),
      ]);
      const imported = await importTraffic(files, options);
      for (const warning of imported.warnings) process.stderr.write(`Warning: ${plainText(warning)}\n`);
      if (json) return printJson({ schemaVersion: 1, ...imported });
      printBlocks([
        table(imported.files, {
          File: ({ file }) => basename(file),
          Question: ({ questions }) =>
            questions.length === 1 ? String(questions[0]) : counted(questions.length, 'question'),
          '>Exchanges': ({ exchanges }) => exchanges,
          '>New': ({ exchanges, alreadyThere }) => exchanges - alreadyThere,
          '>Searches': ({ searches }) => searches,
          '>Documents': ({ documents }) => documents,
        }),
        {
          kind: 'facts',
          rows: [
            ...imported.runs.map(({ config, questions }): [string, string] => [
              'Run',
              `${config} (${counted(questions, 'question')})`,
            ]),
            ['Recording', options.into],
            ['Digest', imported.digest],
          ],
        },
      ]);
    });
};
