import type { MergeOptions } from '../../commands/merge.ts';
import { mergerBlocks } from '../../report/housekeeping.ts';
import { writeInterruptibly } from '../interrupt.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(recordings: string[], flags: MergeOptions & JsonFlag): Promise<void> {
  print(await writeInterruptibly(flags.into, 'merge', recordings, flags), flags, mergerBlocks);
}
