import { type Command, Option } from 'commander';
import {
  addComparisonOptions,
  addJudgingOptions,
  addStoredRunOptions,
  addTrialOptions,
  PORT,
  REPORT_FILES,
  repeatable,
  VERBOSE,
} from './options.ts';

const OFFLINE = new Option('--offline', 'never call a live model; an unrecorded call makes the run stale');
const STORED = new Option('--stored', 'aggregate stored trials again, without running the pipeline');
const DRY_RUN = new Option('--dry-run', 'count the trials that need the live model, and estimate the cost');
const LABEL = new Option('--label <name>', 'name these runs, for --run and --against');
const SHARD = new Option('--shard <i/n>', 'run only this share of the questions');

/** The commands that start, run and compare a study. */
export function addStudyCommands(program: Command): void {
  program
    .command('init')
    .description('write a starter scenario that runs with no keys')
    .argument('[dir]', 'the folder to write to; no file in it is overwritten', '.')
    .option('--kind <name>', 'binary for forecasts (default), or text for question answering')
    .option('--template <name>', 'starter, or forecaster for the multi-agent forecaster', 'starter');

  program.command('demo').description('run a simulated study, with no keys and no network').addOption(REPORT_FILES);

  const record = program
    .command('record <scenario>')
    .description('run the baseline live and freeze its evidence; run again to resume');
  addTrialOptions(record, repeatable('--config <name>', 'record this configuration instead of the baseline'))
    .addOption(SHARD)
    .addOption(LABEL)
    .addOption(VERBOSE);

  const replay = program
    .command('replay <scenario>')
    .description('run every configuration on the frozen evidence, and compare them')
    .option('--evidence <mode>', "exact, pool, ranked, fixed or none (default: the scenario's)")
    .addOption(OFFLINE)
    .option('--top-up', 'fetch missing searches and pages live, and freeze them')
    .option('--fresh', 'draw new model samples, and keep the old ones')
    .addOption(STORED)
    .addOption(DRY_RUN)
    .addOption(SHARD)
    .addOption(LABEL)
    .option('--against <run>', 'compare each configuration with its earlier run: accepted, newest, a label or an id');
  addComparisonOptions(addTrialOptions(replay));

  const compare = program
    .command('compare <scenario-or-recording>')
    .description('compare the newest stored runs, without running the pipeline');
  addComparisonOptions(addStoredRunOptions(compare));

  const view = program
    .command('view <scenario-or-recording>')
    .description('serve the HTML report on loopback, with full transcripts');
  addJudgingOptions(addStoredRunOptions(view)).addOption(PORT).option('--json', 'print the address as JSON');

  const attribute = program
    .command('attribute <scenario> <from> <to>')
    .description('split the difference between two configurations among the factors that changed')
    .option('--paths', 'also split it into searching and reasoning')
    .option('--top-up', "with --paths, fetch pages that one side opens from the other's results")
    .addOption(DRY_RUN)
    .addOption(OFFLINE)
    .option('--metric <name>', "the metric to split (default: the scenario's)");
  addTrialOptions(attribute, repeatable('--config <name>', 'not needed; it can only name one of the two')).addOption(
    REPORT_FILES,
  );

  const check = program
    .command('check <scenario>')
    .description('the CI gate: compare each configuration with its accepted run, offline')
    .addOption(STORED);
  addTrialOptions(check).addOption(REPORT_FILES).addOption(VERBOSE);

  const accept = program
    .command('accept <scenario>')
    .description('run offline, and make the result the accepted run')
    .addOption(STORED);
  // A partial run is refused, with the reason.
  for (const option of addTrialOptions(accept).options) option.hideHelp(['question', 'limit'].includes(option.name()));

  const score = program
    .command('score')
    .description('score and compare forecasts, answers or scores made elsewhere')
    .argument(
      '<table...>',
      "question_id, config, and probability and outcome, or score; or promptfoo's or Inspect's JSON",
    )
    .option('--lower-is-better', 'treat lower scores in the table as better')
    .option('--on-failure <policy>', 'what a missing score does: invalid (default), worst or drop')
    .addOption(repeatable('--aggregation <rule>', 'combine members by this rule: a name, or JSON with options'))
    .option('--questions <table>', 'the questions and outcomes, for rows that hold an answer')
    .option('--kind <name>', 'binary, choice, numeric, text or mixed (default: from their columns)')
    .option('--calibration <method>', 'also score each one recalibrated, out of sample: exponent, platt or isotonic');
  addComparisonOptions(score);
}
