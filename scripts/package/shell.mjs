import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

// `npm run` hands down this project's own settings and programs, which a user's folder would not have.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/.test(name),
);
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
export const USERS_ENV = { ...Object.fromEntries(inherited), PATH };

/** Runs a script as a user would in `cwd`, and returns what it printed. */
export async function shell(script, cwd, env = {}) {
  const options = { cwd, env: { ...USERS_ENV, ...env }, maxBuffer: 2 ** 28 };
  try {
    return (await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], options)).stdout;
  } catch ({ stdout, stderr }) {
    throw new Error(`in ${cwd}:\n${script}\n${stdout.slice(-3000)}${stderr.slice(-3000)}`);
  }
}

/** The code of a page's fenced blocks in one language. */
export function blocksOf(page, language) {
  return [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'))].map(([, block]) => block);
}
