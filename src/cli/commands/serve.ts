import { InvalidArgumentError } from 'commander';
import { EXIT } from '../../domain/errors.ts';
import { printJson, type Register } from '../command.ts';

function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(value);
}

async function run(recording: string, flags: { port?: number; evidence?: string; json?: boolean }): Promise<void> {
  const [{ serve }, { oneLine }, { servingBlocks }, { printBlocks }] = await Promise.all([
    import('../../commands/serve.ts'),
    import('../../report/plain-text.ts'),
    import('../../report/serving.ts'),
    import('../print-blocks.ts'),
  ]);
  const onMiss = (message: string): void => {
    process.exitCode = EXIT.untrusted;
    process.stderr.write(`miss: ${oneLine(message)}\n`);
  };
  const server = await serve(recording, { ...flags, onMiss });
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  if (flags.json) printJson(server.index);
  else printBlocks(servingBlocks(server.index));
  await stopped;
  await server.close();
}

export const register: Register = (program) => {
  program
    .command('serve <recording>')
    .description('serve the frozen evidence on loopback, by question and provider')
    .option('--port <n>', 'listen on this port (default: any that is free)', portNumber)
    .option('--evidence <mode>', 'exact, pool, ranked, fixed or none (default: pool)')
    .option('--json', 'print the base URLs as JSON')
    .action(run);
};
