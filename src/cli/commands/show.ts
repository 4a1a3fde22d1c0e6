import { Option } from 'commander';
import { type Register, wholeNumber } from '../command.ts';

export const register: Register = (program) => {
  program
    .command('show')
    .description("Inspect a recording: an overview, one question, one trial's timeline, or a search of its documents")
    .argument('<recording>', 'the recording file')
    .option('--question <id>', 'one question; also narrows --search and --flagged')
    .addOption(
      new Option('--trial <id>', "one trial's timeline")
        .argParser(wholeNumber)
        .conflicts(['question', 'search', 'flagged']),
    )
    .addOption(new Option('--search <words>', 'the documents that hold all of these words').conflicts('flagged'))
    .option('--flagged', 'what guards flagged or blocked')
    .option('--output <file>', 'with --flagged, write the texts to a .csv file for labelling')
    .option('--limit <n>', 'the most results of --search or --flagged to list', wholeNumber, 20)
    .option('--full', 'print texts whole, and list every question')
    .option('--json', 'print JSON')
    .action(async (path, options) => (await import('../show-recording.ts')).showRecording(path, options));
};
