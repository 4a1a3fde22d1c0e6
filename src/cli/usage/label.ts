import type { Command } from 'commander';
import { CONFIG, RECORDING, wholeNumber } from './options.ts';

export function addLabelCommand(program: Command): void {
  program
    .command('label <scenario>')
    .description('write a blind random sample of answers for people to score')
    .option('--output <file>', 'the CSV file to write; it must not exist', 'labels.csv')
    .option(
      '--sample <n>',
      'questions to sample, including any already labelled (default: 100, or the labelled ones)',
      wholeNumber,
    )
    .option('--scorer <name>', "the scorer to correct (default: the gate's, or the only one)")
    .addOption(CONFIG)
    .addOption(RECORDING);
}
