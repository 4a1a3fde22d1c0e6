import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DemoReport, Drift, Recorded } from '../../analysis/demo-report.ts';
import { commandLine } from '../../domain/command-line.ts';
import { SamefactsError } from '../../domain/errors.ts';
import type { RunOptions } from '../../engine/session.ts';
import { startDemo } from '../../simulation/demo-scenario.ts';
import { record } from '../record.ts';
import { replay } from '../replay.ts';
import { driftBetween, type LiveRun, readLiveRun } from './live-run.ts';
import { trySearchingDifferently } from './searching.ts';

export interface DemoOptions {
  /** An empty folder for the recording; by default a new temporary one, which is left for the report to cite. */
  folder?: string;
  /** Wraps each step's trials, to give them a `signal` or an `onProgress`. */
  run?<Result>(label: string, work: (options: RunOptions) => Promise<Result>): Promise<Result>;
  onRecorded?(recorded: Recorded): void;
  onDrift?(drift: Drift): void;
}

/** Long enough for new articles, and short of the day when the outcomes are reported. */
const DAYS_LATER = 21;

/** Records, runs live again on a drifted index, stops the search engine, and compares on the frozen evidence. */
export async function demo(settings: DemoOptions = {}): Promise<DemoReport> {
  const { folder = mkdtempSync(join(tmpdir(), 'samefacts-demo-')), onRecorded, onDrift } = settings;
  const run = settings.run ?? ((_label, work) => work({}));
  const { simulation, scenario } = await startDemo();
  const runLive = async (label: string, recording: string): Promise<LiveRun> => {
    const report = await run(label, (options) => record({ ...scenario, recording }, options));
    const reasons = report.configs.flatMap((config) => config.reasons).join(' ');
    if (!report.trusted) throw new SamefactsError(`The demo could not reach its own servers on 127.0.0.1. ${reasons}`);
    return readLiveRun(recording, report);
  };
  try {
    const [recording, rerun] = [join(folder, 'demo.db'), join(folder, 'rerun.db')];
    const first = await runLive('Recording', recording);
    const { questions, searches, modelCalls } = first;
    const recorded = { questions, searches, documents: first.documents.size, modelCalls };
    onRecorded?.(recorded);

    simulation.advance(DAYS_LATER);
    const drift = driftBetween(first, await runLive('Running live again', rerun), DAYS_LATER);
    rmSync(rerun);
    onDrift?.(drift);

    await simulation.search.stop();
    const report = await run('Replaying', (options) => replay({ ...scenario, recording }, options));
    copyFileSync(recording, rerun);
    const searching = await trySearchingDifferently(rerun, run);
    rmSync(rerun);
    return {
      ...report,
      reproduce: commandLine('demo'),
      next: [
        { why: 'Start your own, from a scenario that already runs:', command: commandLine('init', 'my-study') },
        {
          why: 'Or see every question and document behind this:',
          command: commandLine('demo', '--output', 'report.html'),
        },
      ],
      demo: { recorded, drift, searching },
    };
  } finally {
    await simulation.stop();
  }
}
