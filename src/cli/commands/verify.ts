import { EXIT } from '../../domain/errors.ts';
import { printJson, type Register } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('verify')
    .description('prove a recording intact, and print its digests')
    .argument('<recording>')
    .option('--expect <digest>', 'the evidence or recording digest that it must have')
    .option('--json', 'print JSON')
    .action(async (recording: string, options: { expect?: string; json?: boolean }) => {
      const { verify } = await import('../../commands/verify.ts');
      const result = await verify(recording, options);
      if (!result.ok) process.exitCode = EXIT.untrusted;
      if (options.json) return printJson(result);
      const { printVerification } = await import('../print-housekeeping.ts');
      printVerification(result);
    });
};
