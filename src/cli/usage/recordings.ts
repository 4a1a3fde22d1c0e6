import { type Command, Option } from 'commander';
import { PORT, repeatable, wholeNumber } from './options.ts';

/** The commands that work on a recording, with no scenario. */
export function addRecordingCommands(program: Command): void {
  program
    .command('resolve <recording>')
    .description('add or correct outcomes, keeping their history')
    .argument('<outcomes>', 'a table with the columns question_id, outcome, and optionally note')
    .option('--withdraw', 'let a blank outcome withdraw one that resolve gave earlier');

  const trial = new Option('--trial <id>', "one trial's transcript").argParser(wholeNumber);
  program
    .command('show')
    .description("inspect a recording's questions, trials and documents")
    .argument('<recording>', 'the recording file')
    .option('--question <id>', 'one question; also narrows --search and --flagged')
    .addOption(trial.conflicts(['question', 'search', 'flagged']))
    .addOption(new Option('--search <words>', 'the documents that hold all of these words').conflicts('flagged'))
    .option('--flagged', 'what guards flagged or blocked')
    .option('--output <file>', 'with --flagged, write the texts to a .csv file for labelling')
    .option('--limit <n>', 'the most results of --search or --flagged to list', wholeNumber, 20)
    .option('--full', 'print texts whole, and list every question');

  program
    .command('verify <recording>')
    .description('check that a recording is intact, and print its digests')
    .option('--expect <digest>', 'the evidence or recording digest that it must have');

  program.command('runs <recording>').description("list a recording's runs");

  program
    .command('prune <recording>')
    .description('copy a recording without its old runs')
    .requiredOption('--into <recording>', 'the smaller file to write')
    .option('--keep <n>', 'newest runs to keep of each configuration, beside the accepted one', wholeNumber, 1);

  program
    .command('merge <recording...>')
    .description('join recordings or shards')
    .requiredOption('--into <recording>', 'the recording to add to or create')
    .option('--ours', 'where two branches did the same work, keep the answers in --into');

  program.command('describe <recording>').description('print what a recording holds, one fact a line, for git diff');

  program.command('git-setup <recording>').description('have Git diff a recording in words, and merge it');

  program
    .command('import')
    .description('add HAR files, cassettes, traces, saved replies or an export to a recording')
    .argument('<file...>', 'the files to read, gzipped or not')
    .requiredOption('--into <recording>', 'the recording to add to or create')
    .option('--question <id>', "the question to file the evidence under (default: the file's own, or its name)")
    .option('--provider <name>', 'the search API that a self-hosted server in these files speaks')
    .option('--scenario <file>', "apply this scenario's providers, sources, ignored hosts and redaction rules")
    .option('--captured-at <date>', 'when the traffic was captured, for a file that does not say');

  program
    .command('export')
    .description("write a recording's evidence, its members' answers, or a copy to publish")
    .argument('<recording>', 'the recording to read')
    .option(
      '--output <file>',
      'a .jsonl, .har or (for members) .csv file, with .gz to compress it (default: standard output)',
    )
    .addOption(new Option('--format <format>', "override the file's extension").choices(['jsonl', 'har', 'members']))
    .addOption(repeatable('--question <id>', 'only this question'))
    .option('--model-calls', 'include model calls')
    .addOption(
      new Option('--without-text', "write a recording without its documents' text, with the same digests").conflicts([
        'format',
        'question',
        'modelCalls',
      ]),
    )
    .option('--keep-quotations', 'with --without-text, keep rationales that quote a document')
    .option('--json', 'print what was written as JSON; needs --output');

  program
    .command('serve <scenario-or-recording>')
    .description('serve the frozen evidence on loopback, by question and provider')
    .addOption(PORT)
    .option('--evidence <mode>', 'exact, pool, ranked, fixed or none (default: pool)')
    .option('--json', 'print the base URLs as JSON');
}
