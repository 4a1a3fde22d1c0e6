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

const OFFLINE = new Option('--offline', 'never call a live model; a call that is not recorded is stale');
const STORED = new Option('--stored', 'aggregate stored trial results again; execute no pipeline');
const DRY_RUN = new Option('--dry-run', 'say how many trials would need the live model, and estimate the cost');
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

  program
    .command('demo')
    .description('see the whole story in a simulated world, with no keys and no network')
    .addOption(REPORT_FILES);

  const record = program
    .command('record <scenario>')
    .description('run the baseline live and freeze its evidence; run again to resume');
  addTrialOptions(record, 'record this configuration in place of the baseline')
    .addOption(SHARD)
    .addOption(LABEL)
    .addOption(VERBOSE);

  const replay = program
    .command('replay <scenario>')
    .description('run every configuration on the frozen evidence, and compare them')
    .option('--evidence <mode>', "exact, pool, ranked, fixed or none, in place of the scenario's mode")
    .addOption(OFFLINE)
    .option('--top-up', 'searches and pages that the recording lacks go live once, and are frozen')
    .option('--fresh', 'draw a new generation of model samples, and keep the old')
    .addOption(STORED)
    .addOption(DRY_RUN)
    .addOption(SHARD)
    .addOption(LABEL)
    .option('--against <run>', 'compare each configuration with its own run: accepted, newest, a label or an id');
  addComparisonOptions(addTrialOptions(replay, 'run only this configuration'));

  const compare = program
    .command('compare <scenario-or-recording>')
    .description('compare the newest stored runs; executes nothing');
  addComparisonOptions(addStoredRunOptions(compare));

  const view = program
    .command('view <scenario-or-recording>')
    .description("serve compare's page on loopback, with every transcript whole");
  addJudgingOptions(addStoredRunOptions(view)).addOption(PORT).option('--json', 'print the address as JSON');

  const attribute = program
    .command('attribute <scenario> <from> <to>')
    .description('split the difference between two configurations among the factors that changed')
    .option('--paths', 'also split it into what was found and what was made of it')
    .option('--top-up', "with --paths: pages that a side opens from the other's results go live once")
    .addOption(DRY_RUN)
    .addOption(OFFLINE)
    .option('--metric <name>', "the metric to split (default: the scenario's)");
  addTrialOptions(attribute, 'needless here: it can name only <from> or <to>').addOption(REPORT_FILES);

  const check = program
    .command('check <scenario>')
    .description('the CI gate: hold each configuration to its accepted run, offline')
    .addOption(STORED);
  addTrialOptions(check, 'check only this configuration').addOption(REPORT_FILES).addOption(VERBOSE);

  const accept = program
    .command('accept <scenario>')
    .description('execute offline, and accept the result for check')
    .addOption(STORED);
  addTrialOptions(accept, 'accept only this configuration');

  const score = program
    .command('score')
    .description('score and compare forecasts, answers or scores made elsewhere')
    .argument(
      '<table...>',
      "question_id, config, and probability and outcome, or score; or promptfoo's or Inspect's JSON",
    )
    .option('--lower-is-better', 'of given scores')
    .option('--on-failure <policy>', 'what a missing score does: invalid (default), worst or drop')
    .addOption(
      repeatable(
        '--aggregation <rule>',
        "combine each forecast's members by this rule: a name, or JSON with its options",
      ),
    )
    .option('--questions <table>', "gives kinds and outcomes; a row's answer is then whatever a pipeline may return")
    .option('--kind <name>', 'of those questions: binary, choice, numeric, text or mixed (default: by their columns)')
    .option('--calibration <method>', 'also score each one recalibrated, out of sample: exponent, platt or isotonic');
  addComparisonOptions(score);
}
