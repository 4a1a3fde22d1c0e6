import { type InitOptions, init } from '../../commands/init/init.ts';
import { newScenarioBlocks } from '../../report/new-scenario.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(folder: string, flags: InitOptions & JsonFlag): Promise<void> {
  print(await init(folder, flags), flags, newScenarioBlocks);
}
