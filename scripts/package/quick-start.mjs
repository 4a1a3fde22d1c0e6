// The README's quick start, word for word, beside an agent that calls a simulated search engine and model.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blocksOf, shell } from './shell.mjs';

const MOST_LINES = 15;
const LANGUAGES = {
  TypeScript: { agent: 'agent.ts', blocks: ['ts'], scenario: 'scenario.ts' },
  Python: { agent: 'agent.py', blocks: ['python', 'yaml'], scenario: 'scenario.yaml' },
};

const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');
const section = /^## Quick start$.*?(?=^## )/ms.exec(readme)[0];

/** Returns a sentence on how it went. `folder` is empty, inside a project that has the package. */
export async function quickStart(language, folder) {
  const { agent, blocks, scenario } = LANGUAGES[language];
  // Only now is it built.
  const { startSimulation } = await import('../../dist/simulation/index.js');
  const { questions, search, model, stop } = await startSimulation();
  const rows = questions.map(({ id, text, outcome }) => `${id},"${text}",${outcome}`);
  writeFileSync(join(folder, 'questions.csv'), ['id,text,outcome', ...rows].join('\n'));
  copyFileSync(new URL(agent, import.meta.url), join(folder, agent));

  // Each block's first line is a comment that names its file.
  const files = blocks.map((name) => /^\S+ (\S+)\n(.*)/s.exec(blocksOf(section, name)[0]).slice(1));
  for (const [name, code] of files) writeFileSync(join(folder, name), code);
  const commands = blocksOf(section, 'sh').join('').replaceAll('scenario.ts', scenario);
  const typed = [...files.map(([, code]) => code), commands].join('').match(/^.*\S/gm).length;
  assert.ok(typed <= MOST_LINES, `the ${language} quick start has ${typed} lines`);

  const started = performance.now();
  const printed = await shell(commands, folder, { SEARCH_URL: search.origin, MODEL_URL: model.origin }).finally(stop);
  assert.match(printed, /^careful against plain is inconclusive, as it would be live.\n.*on 60/m);
  const seconds = ((performance.now() - started) / 1000).toFixed(0);
  return `${language}: a verdict on ${questions.length} questions from ${typed} lines, in ${seconds} s.`;
}
