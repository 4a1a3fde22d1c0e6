import type { Command } from 'commander';
import { RECORDING, repeatable, wholeNumber } from './options.ts';

export function addLabelCommand(program: Command): void {
  program
    .command('label <scenario>')
    .description('write a random sample of answers for people to score, blind to configuration')
    .option('--output <file>', 'the CSV file to write; it must not exist', 'labels.csv')
    .option('--sample <n>', 'questions, counting those already labelled (default: 100, or those)', wholeNumber)
    .option('--scorer <name>', "the scorer to correct (default: the gate's, or the only one)")
    .addOption(repeatable('--config <name>', "only this configuration's answers"))
    .addOption(RECORDING);
}
