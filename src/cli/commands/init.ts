import { printJson, type Register } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('init')
    .description('write a starter scenario that runs with no keys')
    .argument('[dir]', 'the folder to write to; no file in it is overwritten', '.')
    .option('--template <name>', 'starter, or forecaster for the multi-agent forecaster', 'starter')
    .option('--json', 'print the result as JSON')
    .action(async (dir: string, options: { template: string; json?: boolean }) => {
      const [{ init }, { printBlocks }] = await Promise.all([
        import('../../commands/init/init.ts'),
        import('../print-blocks.ts'),
      ]);
      const started = init(dir, options.template);
      if (options.json) return printJson({ schemaVersion: 1, ...started });
      printBlocks([
        { kind: 'text', text: `Wrote ${started.description}:` },
        { kind: 'list', items: started.files },
        {
          kind: 'text',
          text: started.note,
        },
        ...started.next.map((step) => ({ kind: 'command' as const, ...step })),
      ]);
    });
};
