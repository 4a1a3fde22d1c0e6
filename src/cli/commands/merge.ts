import { printJson, type Register } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('merge')
    .description('join recordings, and their shards into whole runs')
    .argument('<recording...>')
    .requiredOption('--into <recording>', 'the recording to add to, or to make')
    .option('--json', 'print JSON')
    .action(async (recordings: string[], options: { into: string; json?: boolean }) => {
      const { merge } = await import('../../commands/merge.ts');
      const result = await merge(recordings, options);
      if (options.json) return printJson(result);
      const { printMerger } = await import('../print-housekeeping.ts');
      printMerger(result);
    });
};
