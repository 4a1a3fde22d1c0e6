import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EXIT } from '../../domain/errors.ts';
import type { Block } from '../../report/blocks.ts';
import { collect, printJson, type Register } from '../command.ts';

async function run({ json, output }: { json?: boolean; output?: string[] }): Promise<void> {
  const [story, { printBlocks, terminalOptions }, { checkOutputs, writeReports }] = await Promise.all([
    import('../../report/demo-story.ts'),
    import('../print-blocks.ts'),
    import('../print-report.ts'),
  ]);
  checkOutputs(output);
  const tell = (blocks: Block[]): void => {
    if (json) return;
    if (blocks !== story.OPENING) process.stdout.write('\n');
    printBlocks(blocks);
  };
  tell(story.OPENING);

  const [{ demo }, { runningTrials }] = await Promise.all([
    import('../../commands/demo/demo.ts'),
    import('../running-trials.ts'),
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'samefacts-demo-'));
  let cited = false;
  try {
    const report = await demo({
      folder,
      run: (label, work) => runningTrials(label, {}, work),
      onRecorded: (recorded) => tell(story.recordedBlocks(recorded)),
      onDrift: (drift) => tell(story.driftBlocks(drift)),
    });
    tell(story.replayBlocks(report, terminalOptions().width));
    if (json) printJson(report);
    await writeReports(report, output);
    // JSON and report files give the recording's path, so then it has to stay.
    cited = Boolean(json || output);
    process.exitCode = report.trusted ? EXIT.done : EXIT.untrusted;
  } finally {
    if (!cited) rmSync(folder, { recursive: true, force: true });
  }
}

export const register: Register = (program) => {
  program
    .command('demo')
    .description('see the whole story in a simulated world, with no keys and no network')
    .option('--output <file>', 'also write .html, .md, .json, .csv or JUnit .xml (repeatable)', collect)
    .option('--json', 'print JSON')
    .action(run);
};
