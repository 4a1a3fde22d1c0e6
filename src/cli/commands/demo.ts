import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Block } from '../../report/blocks.ts';
import { driftBlocks, OPENING, recordedBlocks, replayBlocks } from '../../report/demo-story.ts';
import { REPORT_FORMATS } from '../../report/formats.ts';
import { checkOutputs } from '../output-files.ts';
import { print, printBlocks, terminalOptions } from '../print.ts';
import { type ReportFlags, writeReports } from '../print-report.ts';

export async function run(flags: ReportFlags): Promise<void> {
  checkOutputs(flags.output, { formats: REPORT_FORMATS });
  const tell = (blocks: Block[]): void => {
    if (flags.json) return;
    printBlocks(blocks);
    process.stdout.write('\n');
  };
  tell(OPENING);

  // The opening is on the screen while these load.
  const { demo } = await import('../../commands/demo/demo.ts');
  const { runningTrials } = await import('../running-trials.ts');
  const folder = mkdtempSync(join(tmpdir(), 'samefacts-demo-'));
  let cited = false;
  try {
    const report = await demo({
      folder,
      run: (label, work) => runningTrials(label, {}, work),
      onRecorded: (recorded) => tell(recordedBlocks(recorded)),
      onDrift: (drift) => tell(driftBlocks(drift)),
    });
    print(report, flags, () => replayBlocks(report, terminalOptions().width));
    await writeReports(report, flags.output);
    // JSON and report files give the recording's path, so then it has to stay.
    cited = Boolean(flags.json || flags.output);
  } finally {
    if (!cited) rmSync(folder, { recursive: true, force: true });
  }
}
