import type { Contrast } from '../../analysis/comparison.ts';
import type { Searching } from '../../analysis/demo-report.ts';
import type { RunOptions } from '../../engine/session.ts';
import { startDemo } from '../../simulation/demo-scenario.ts';
import { attribute } from '../attribute.ts';
import { replay } from '../replay.ts';

/** Tries a prompt that searches differently, on a copy of the demo's recording and the web as it was that day. */
export async function trySearchingDifferently(
  recording: string,
  run: <Result>(label: string, work: (options: RunOptions) => Promise<Result>) => Promise<Result>,
): Promise<Searching> {
  const { simulation, scenario } = await startDemo();
  const { baseline } = scenario.configs;
  const filings = { ...baseline, prompt: `${baseline.prompt} Search the public filings.` };
  const study = { ...scenario, recording, configs: { baseline, filings } };
  try {
    const frozen = await run('Replaying', (options) => replay(study, options));
    const toppedUp = await run('Topping up', (options) => replay(study, { ...options, topUp: true }));
    const pair = { from: 'baseline', to: 'filings', paths: true };
    const { paths = [] } = await run('Attributing', (options) => attribute(study, { ...options, ...pair }));
    return {
      frozen: frozen.comparisons[0] as Contrast,
      toppedUp: toppedUp.comparisons[0] as Contrast,
      liveSearches: toppedUp.configs[1]?.evidence?.live ?? 0,
      paths,
    };
  } finally {
    await simulation.stop();
  }
}
