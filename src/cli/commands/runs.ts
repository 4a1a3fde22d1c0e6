import { listRuns } from '../../commands/runs.ts';
import { runListBlocks } from '../../report/housekeeping.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(recording: string, flags: JsonFlag): Promise<void> {
  print(await listRuns(recording), flags, runListBlocks);
}
