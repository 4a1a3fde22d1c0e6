import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/workspace.ts';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const declarations = (path) => readFileSync(path, 'utf8').replace(/^ *\/\*\*.*?\*\/\n/gms, '');
const TOP_LEVEL = /^(?:export |declare |import |interface |type ).*\n(?:[ }\]>)].*\n)*/gm;

/** The compiler's declaration of one export, followed through re-exports. */
function declarationOf(name, path) {
  const statements = declarations(path).match(TOP_LEVEL) ?? [];
  const own = statements.filter((text) => new RegExp(`^export (declare )?(abstract )?\\w+ ${name}\\b`).test(text));
  if (own.length > 0) return own.join('');
  const [, from] = statements
    .find((text) => new RegExp(`^export (type )?\\{.*\\b${name}\\b.*\\} from`).test(text))
    .match(/from '(.*)\.ts'/);
  return declarationOf(name, join(dirname(path), `${from}.d.ts`));
}

function surfaceOf(path) {
  return (declarations(path).match(TOP_LEVEL) ?? []).flatMap((text) => {
    const names = text.match(/^export (?:type )?\{(.*)\} from/)?.[1].match(/\w+(?=\s*(?:,|$))/g);
    return names?.map((name) => declarationOf(name, path)) ?? (text.startsWith('import') ? [] : text);
  });
}

test.each(Object.keys(manifest.exports).filter((entry) => manifest.exports[entry].types))(
  'the declarations of "%s" are as reviewed',
  async (entry) => {
    const surface = surfaceOf(join(ROOT, manifest.exports[entry].types));
    await expect(surface.join('')).toMatchFileSnapshot(`api/${entry === '.' ? 'samefacts' : entry.slice(2)}.txt`);
  },
);
