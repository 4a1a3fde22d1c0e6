import { type ServeOptions, serve } from '../../commands/serve.ts';
import { EXIT } from '../../domain/errors.ts';
import { oneLine } from '../../report/plain-text.ts';
import { servingBlocks } from '../../report/serving.ts';
import { type JsonFlag, print, printNotes } from '../print.ts';

function onMiss(message: string): void {
  process.exitCode = EXIT.untrusted;
  printNotes([oneLine(message)], 'miss: ');
}

export async function run(recording: string, flags: ServeOptions & JsonFlag): Promise<void> {
  const server = await serve(recording, { ...flags, onMiss });
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  print(server.index, flags, servingBlocks);
  await stopped;
  await server.close();
}
