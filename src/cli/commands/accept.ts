import { EXIT } from '../../domain/errors.ts';
import { collect, printJson, type Register } from '../command.ts';
import type { TrialFlags } from '../trial-options.ts';

async function run(scenario: string, flags: TrialFlags & { json?: boolean }): Promise<void> {
  const [{ accept }, { runningTrials }, { printBlocks }, { list, section }] = await Promise.all([
    import('../../commands/accept.ts'),
    import('../running-trials.ts'),
    import('../print-blocks.ts'),
    import('../../report/blocks.ts'),
  ]);
  const acceptance = await runningTrials('Accepting', flags, (options) => accept(scenario, options));
  process.exitCode = acceptance.trusted ? EXIT.done : EXIT.untrusted;
  if (flags.json) return printJson(acceptance);
  const moved = acceptance.configs.some(({ status }) => status === 'accepted');
  const text = moved
    ? 'Commit the recording, so that `check` sees this.'
    : 'Nothing was accepted. `accept` executes nothing: after a change, `replay` first.';
  printBlocks([
    { kind: 'facts', rows: acceptance.configs.map(({ status, name, message }) => [status, `${name}: ${message}`]) },
    { kind: 'text', text },
    ...section('Warnings', list(acceptance.warnings, 'warning')),
  ]);
}

export const register: Register = (program) => {
  program
    .command('accept <scenario>')
    .description('make the newest runs the ones that check holds to')
    .option('--config <name>', 'accept only this configuration (repeatable)', collect)
    .option('--recording <file>', "use this recording in place of the scenario's")
    .option('--env-file <file>', 'load environment variables from this file (repeatable)', collect)
    .option('--json', 'print JSON')
    .action(run);
};
