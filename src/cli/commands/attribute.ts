import { attribute, planAttribution } from '../../commands/attribute.ts';
import { InputError } from '../../domain/errors.ts';
import { attributionSummary } from '../../report/content/attribution-summary.ts';
import { dryRunBlocks } from '../../report/dry-run.ts';
import { print } from '../print.ts';
import { writeReports } from '../print-report.ts';
import { runningTrials, type TrialFlags } from '../running-trials.ts';

export async function run(
  scenario: string,
  from: string,
  to: string,
  flags: TrialFlags & { dryRun?: boolean },
): Promise<void> {
  const other = flags.config?.find((name) => name !== from && name !== to);
  if (other !== undefined)
    throw new InputError(`--config ${other}: attribute runs only "${from}", "${to}" and their mixtures. Leave it out.`);
  const asked = { ...flags, from, to };
  if (flags.dryRun) {
    const plan = await runningTrials('Planning', asked, (options) => planAttribution(scenario, options));
    return print(plan, flags, dryRunBlocks);
  }
  const { report, ...attribution } = await runningTrials('Attributing', asked, (options) =>
    attribute(scenario, options),
  );
  print(attribution, flags, attributionSummary);
  await writeReports(report, flags.output);
}
