import { gitSetup } from '../../commands/git-setup.ts';
import { paragraph } from '../../report/blocks.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(recording: string, flags: JsonFlag): Promise<void> {
  print(await gitSetup(recording), flags, ({ attributes }) => [
    paragraph(
      `Git now diffs ${recording} in words, and merges it. Commit ${attributes}, and run this once in each clone.`,
    ),
  ]);
}
