import { printJson, type Register, wholeNumber } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('prune')
    .description('copy a recording without its old runs')
    .argument('<recording>')
    .requiredOption('--into <recording>', 'the smaller file to write')
    .option('--keep <n>', 'newest runs to keep of each configuration, beside the accepted one', wholeNumber, 1)
    .option('--json', 'print JSON')
    .action(async (recording: string, options: { into: string; keep: number; json?: boolean }) => {
      const { prune } = await import('../../commands/prune.ts');
      const result = await prune(recording, options);
      if (options.json) return printJson(result);
      const { printPruning } = await import('../print-housekeeping.ts');
      printPruning(result);
    });
};
