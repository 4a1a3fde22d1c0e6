import { type ResolveOptions, resolve } from '../../commands/resolve.ts';
import { resolutionBlocks } from '../../report/content/resolution.ts';
import { type JsonFlag, print, printNotes } from '../print.ts';

export async function run(recording: string, outcomes: string, flags: ResolveOptions & JsonFlag): Promise<void> {
  const resolution = await resolve(recording, outcomes, flags);
  printNotes(resolution.warnings, 'warning: ');
  print(resolution, flags, () => resolutionBlocks(resolution, recording));
}
