import { withShown } from '../../commands/show.ts';
import { InputError } from '../../domain/errors.ts';
import type { ShowOptions } from '../../queries/shown.ts';
import { labellingTable } from '../../report/show/flagged.ts';
import { shownBlocks, shownJson } from '../../report/show/shown.ts';
import { writePieces } from '../../transfer/formats/write-pieces.ts';
import { checkOutputs, writeOutput } from '../output-files.ts';
import { type JsonFlag, printBlocks } from '../print.ts';

type Flags = ShowOptions & JsonFlag & { output?: string; limit: number; full?: boolean };

export async function run(path: string, flags: Flags): Promise<void> {
  const { output, full = false } = flags;
  if (output !== undefined) {
    if (!flags.flagged)
      throw new InputError('--output exports flagged texts, so add --flagged. For a report, use compare --output.');
    checkOutputs([output], { inputs: [path], formats: ['csv'] });
  }
  await withShown(path, flags, async (shown) => {
    if (output !== undefined && 'flagged' in shown) await writeOutput(output, labellingTable(shown.flagged));
    if (flags.json) await writePieces(process.stdout, shownJson(shown));
    else printBlocks(shownBlocks(shown, { ...flags, path, full }));
  });
}
