import type * as Handler from '../handler.ts';

let handler: typeof Handler | undefined;

/** MSW is our slowest import, and a command that serves no request need not pay it. */
export async function loadHandler(): Promise<typeof Handler> {
  handler ??= await import('../handler.ts');
  return handler;
}

/** The handler's `answer`, loaded when it is first needed. */
export const answer: typeof Handler.answer = (...asked) =>
  handler ? handler.answer(...asked) : loadHandler().then((loaded) => loaded.answer(...asked));
