import type { ImportOptions } from '../../commands/import.ts';
import { importBlocks } from '../../report/transfers.ts';
import { writeInterruptibly } from '../interrupt.ts';
import { type JsonFlag, print, printNotes } from '../print.ts';

export async function run(files: string[], flags: ImportOptions & JsonFlag): Promise<void> {
  const imported = await writeInterruptibly(flags.into, 'import', files, flags);
  printNotes(imported.warnings, 'Warning: ');
  print({ schemaVersion: 1, ...imported }, flags, () => importBlocks(imported, flags.into));
}
