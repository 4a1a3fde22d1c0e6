import type { AttributeOptions } from '../../commands/attribute.ts';
import { EXIT, InputError } from '../../domain/errors.ts';
import type { RunOptions } from '../../engine/session.ts';
import { collect, printJson, type Register } from '../command.ts';
import { type TrialFlags, withTrialOptions } from '../trial-options.ts';

type Flags = TrialFlags &
  Pick<AttributeOptions, 'metric' | 'offline'> & { dryRun?: boolean; json?: boolean; output?: string[] };

async function run(scenario: string, from: string, to: string, flags: Flags): Promise<void> {
  const other = flags.config?.find((name) => name !== from && name !== to);
  if (other !== undefined)
    throw new InputError(`--config ${other}: attribute runs only "${from}", "${to}" and their mixtures. Leave it out.`);
  const [{ attribute, planAttribution }, { runningTrials }, { checkOutputs, writeReports }, { printBlocks }] =
    await Promise.all([
      import('../../commands/attribute.ts'),
      import('../running-trials.ts'),
      import('../print-report.ts'),
      import('../print-blocks.ts'),
    ]);
  const asked = (options: RunOptions): AttributeOptions => ({ ...flags, ...options, from, to });
  if (flags.dryRun) {
    const plan = await runningTrials('Planning', flags, (options) => planAttribution(scenario, asked(options)));
    return flags.json ? printJson(plan) : printBlocks((await import('../../report/dry-run.ts')).dryRunBlocks(plan));
  }
  checkOutputs(flags.output, { inputs: [scenario] });
  const { report, ...attribution } = await runningTrials('Attributing', flags, (options) =>
    attribute(scenario, asked(options)),
  );
  if (flags.json) printJson(attribution);
  else printBlocks((await import('../../report/content/attribution-summary.ts')).attributionSummary(attribution));
  await writeReports(report, flags.output);
  process.exitCode = attribution.trusted ? EXIT.done : EXIT.untrusted;
}

export const register: Register = (program) => {
  const command = program
    .command('attribute <scenario> <from> <to>')
    .description('split the difference between two configurations among the factors that changed')
    .option('--dry-run', 'say how many trials would need the live model')
    .option('--offline', 'never call a live model; a call that is not recorded is stale')
    .option('--metric <name>', "brier or log (default: the scenario's)");
  withTrialOptions(command, 'needless here: it can name only <from> or <to>')
    .option('--output <file>', 'also write .html, .md, .json, .csv or JUnit .xml (repeatable)', collect)
    .option('--json', 'print JSON')
    .action(run);
};
