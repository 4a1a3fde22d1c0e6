import { printJson, type Register } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('runs')
    .description("list a recording's runs")
    .argument('<recording>')
    .option('--json', 'print JSON')
    .action(async (recording: string, options: { json?: boolean }) => {
      const { listRuns } = await import('../../commands/runs.ts');
      const result = await listRuns(recording);
      if (options.json) return printJson(result);
      const { printRuns } = await import('../print-housekeeping.ts');
      printRuns(result);
    });
};
