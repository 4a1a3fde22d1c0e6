import { type ViewOptions, view } from '../../commands/view/view.ts';
import { viewingBlocks } from '../../report/serving.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(
  source: string,
  flags: ViewOptions & JsonFlag & { config?: string[]; run?: string[] },
): Promise<void> {
  const viewer = await view(source, { ...flags, configs: flags.config, runs: flags.run });
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  print({ schemaVersion: 1, url: viewer.url }, flags, viewingBlocks);
  await stopped;
  await viewer.close();
}
