import { describeRecording } from '../../commands/describe.ts';
import { descriptionText } from '../../report/description.ts';
import { withoutRunnerCommands } from '../../report/plain-text.ts';
import { type JsonFlag, printJson } from '../print.ts';

export async function run(recording: string, { json }: JsonFlag): Promise<void> {
  const description = await describeRecording(recording);
  if (json) printJson(description);
  else process.stdout.write(withoutRunnerCommands(descriptionText(description)));
}
