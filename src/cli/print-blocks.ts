import type { Block } from '../report/blocks.ts';
import { renderBlocks, type TerminalOptions } from '../report/terminal/render-blocks.ts';

const WIDEST = 80;
const NARROWEST = 40;

/** Colour only on a terminal, unless NO_COLOR or FORCE_COLOR says otherwise. */
export function terminalOptions(
  stream: { isTTY?: boolean; columns?: number } = process.stdout,
  env: NodeJS.ProcessEnv = process.env,
): TerminalOptions {
  const forced = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : undefined;
  return {
    color: !env.NO_COLOR && (forced ?? (stream.isTTY === true && env.TERM !== 'dumb')),
    width: Math.max(NARROWEST, Math.min(WIDEST, stream.columns || WIDEST)),
  };
}

export function printBlocks(blocks: Block[]): void {
  process.stdout.write(renderBlocks(blocks, terminalOptions()));
}
