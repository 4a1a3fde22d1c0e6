import { Command } from 'commander';
import { addGradeCommand } from './usage/grade.ts';
import { addLabelCommand } from './usage/label.ts';
import { addRecordingCommands } from './usage/recordings.ts';
import { addStudyCommands } from './usage/studies.ts';

/**
 * usage/ declares each command's arguments, and `run` in commands/<name>.ts acts on them. Only the command that was
 * asked for is loaded, which keeps `--help` quick.
 */
export function createProgram({ description, version }: { description: string; version: string }): Command {
  const program = new Command('samefacts').description(description).version(version).exitOverride();
  addStudyCommands(program);
  addLabelCommand(program);
  addRecordingCommands(program);
  addGradeCommand(program);
  for (const command of program.commands) {
    if (!command.options.some(({ long }) => long === '--json')) command.option('--json', 'print JSON');
    command.action(async () => {
      const { run } = await import(new URL(`commands/${command.name()}.js`, import.meta.url).href);
      await run(...command.processedArgs, command.opts());
    });
  }
  return program;
}
