import type { PruneOptions } from '../../commands/prune.ts';
import { pruningBlocks } from '../../report/housekeeping.ts';
import { writeInterruptibly } from '../interrupt.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(recording: string, flags: PruneOptions & JsonFlag): Promise<void> {
  print(await writeInterruptibly(flags.into, 'prune', recording, flags), flags, pruningBlocks);
}
