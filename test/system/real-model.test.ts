import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PYTHON } from '../support/programs.ts';
import { ROOT, workspace } from '../support/workspace.ts';

// Takes the place of model.py, so that nothing is downloaded. The larger model answers with the first passage's title,
// and the smaller says nothing, as a real one sometimes does.
const STAND_IN = `import sys, types
class Model:
    def __init__(self, name): self.reads = name.endswith("base")
    def generate(self, prompt, *_): return prompt.split(":")[0] if self.reads else "", 1, 1
sys.modules["model"] = types.SimpleNamespace(Model=Model)
`;
const TOWNS = ['Arden', 'Brill', 'Crewe', 'Derry', 'Épinal', 'Frome'];
const jsonLines = (rowOf) => TOWNS.map((town, at) => JSON.stringify(rowOf(town, `builder${at}`))).join('\n');

function runStudy(passages) {
  const { dir } = workspace({
    'sitecustomize.py': STAND_IN,
    'passages.jsonl': passages,
    'questions.jsonl': jsonLines((town, name) => ({ question: `Who built the mill at ${town}?`, references: [name] })),
  });
  const args = [join(ROOT, 'scenarios/real-model/run.mjs'), 'passages.jsonl', 'questions.jsonl', 'out'];
  const env = { ...process.env, PYTHON, PYTHONPATH: dir };
  return spawnSync(process.execPath, args, { cwd: dir, env, encoding: 'utf8', timeout: 100_000 });
}

test('one command finds each passage by BM25, however its accents are saved, and prints three verdicts a row', () => {
  const passages = jsonLines((town, title) => ({ title, text: `Built the mill at ${town}.` }));
  const { status, stdout } = runStudy(passages.normalize('NFD'));
  expect(status).toBe(0);
  expect(stdout).toMatch(/^\| larger \| better 1\.000 .* \| \w+ 1\.000 .* \| better 1\.000 /m);
  expect(stdout).toContain(`| unit-weights |${' equivalent 0.000 (0.000, 0.000) |'.repeat(3)}`);
});

test('passages without text stop it, with the form that they need', () => {
  const { status, stderr } = runStudy('{"body": "A mill."}');
  expect(status).toBe(2);
  expect(stderr).toContain('passages.jsonl needs a passage on each line');
});
