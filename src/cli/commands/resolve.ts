import { printJson, type Register } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('resolve')
    .description('add or correct outcomes, keeping their history')
    .argument('<recording>')
    .argument('<outcomes>', 'a table with the columns question_id, outcome, and optionally note')
    .option('--withdraw', 'let a blank outcome take back what resolve said before')
    .option('--json', 'print the result as JSON')
    .action(async (recording: string, outcomes: string, { json, withdraw }: { json?: boolean; withdraw?: boolean }) => {
      const [{ resolve }, { resolutionBlocks }, { printBlocks }, { plainText }, { commandLine }] = await Promise.all([
        import('../../commands/resolve.ts'),
        import('../../report/content/resolution.ts'),
        import('../print-blocks.ts'),
        import('../../report/plain-text.ts'),
        import('../../domain/command-line.ts'),
      ]);
      const resolution = await resolve(recording, outcomes, { withdraw });
      for (const warning of resolution.warnings) process.stderr.write(`warning: ${plainText(warning)}\n`);
      if (json) return printJson(resolution);
      printBlocks([
        ...resolutionBlocks(resolution),
        { kind: 'command', why: 'Score the stored runs:', command: commandLine('compare', recording) },
      ]);
    });
};
