import { fileURLToPath } from 'node:url';
import { typedPath } from '../domain/command-line.ts';
import { messageOf } from '../domain/errors.ts';

const OWN_CODE = fileURLToPath(new URL('..', import.meta.url));
const FRAME = /^\s+at (?:.*? \(|async )?((?:file:\/\/|\/|[A-Z]:\\).*?):(\d+):\d+\)?$/gm;

/** What a user's code threw, and the line of theirs where it did: all that is useful of a stack trace. */
export function describeThrown(thrown: unknown): string {
  const cause = thrown instanceof Error && thrown.cause !== undefined ? messageOf(thrown.cause) : '';
  const message = messageOf(thrown).replace(/\nRequire stack:.*/s, '');
  const said = message.includes(cause) ? message : `${message}: ${cause}`;
  const stack = thrown instanceof Error ? (thrown.stack ?? '') : '';
  for (const [, location = '', line] of stack.matchAll(FRAME)) {
    const file = location.startsWith('file:') ? fileURLToPath(location) : location;
    if (!file.includes('node_modules') && !file.startsWith(OWN_CODE)) return `${said} (${typedPath(file)}:${line})`;
  }
  return said;
}
