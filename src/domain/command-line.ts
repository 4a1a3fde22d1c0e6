import { isAbsolute, relative, resolve, sep } from 'node:path';

export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A samefacts command that a POSIX shell reads back as exactly these words. */
export function commandLine(...words: string[]): string {
  return ['samefacts', ...words.map(quoted)].join(' ');
}

/** A path as one would type it here: relative, unless that would climb far out of the working folder. */
export function typedPath(path: string): string {
  const near = relative(process.cwd(), path);
  const typed = isAbsolute(near) || near.startsWith(`..${sep}..${sep}`) ? resolve(path) : near;
  return (typed.startsWith('-') ? `./${typed}` : typed).split(sep).join('/');
}
