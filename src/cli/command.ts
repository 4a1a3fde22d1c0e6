import { type Command, InvalidArgumentError } from 'commander';

/** Adds one command. Its file imports nothing heavy: the action loads what it needs, which keeps `--help` quick. */
export type Register = (program: Command) => void;

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(value);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
