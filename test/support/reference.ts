// The manual's reference, made from the code. `npx vitest run test/structure/docs.test.ts -u` rewrites it.
import * as z from 'zod';
import { createProgram } from '../../src/cli/program.ts';
import { configSchema, scenarioSchema } from '../../src/scenario/schema.ts';

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.join(' | ')} |`;
const table = (head, rows) => [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');

const program = createProgram({ description: '', version: '' });

function commands() {
  const usage = (command) => `${command.name()} ${command.usage()}`.replace(' [options]', '');
  return table(
    ['Command', 'Purpose'],
    program.commands.map((command) => [code(usage(command)), command.description()]),
  );
}

/** Each option once, under the list of the commands that take it. */
function options(shared) {
  const takers = new Map();
  for (const command of program.commands) {
    for (const option of command.options.filter(({ long, hidden }) => long !== '--json' && !hidden)) {
      const help = program.createHelp().optionDescription(option);
      const line = `- ${code(option.flags)}: ${help}${option.mandatory ? ' (required)' : ''}`;
      takers.set(line, [...(takers.get(line) ?? []), code(command.name())]);
    }
  }
  const groups = new Map();
  for (const [line, names] of takers) {
    const heading = `**${names.join(', ')}**`;
    if (names.length > 1 === shared) groups.set(heading, [...(groups.get(heading) ?? []), line]);
  }
  return [...groups].map(([heading, lines]) => `${heading}\n\n${lines.join('\n')}`).join('\n\n');
}

/** The keys that each page explains. */
const PAGES = {
  'evidence.md': 'cutoffs leakage',
  'guards.md': 'guards',
  'guide-ci.md': 'gate.candidates gate.failOn',
  'guide-growing.md': 'cumulative reference gate.sequential',
  'input-files.md': 'questions',
  'interception.md': 'allowSilentTrials',
  'kinds.md': 'kind gate.metric gate.margin',
  'providers.md': 'evidence.sources evidence.providers allowProviderSearch',
  'replay.md': 'evidence live redact',
  'scope.md': 'evidence.topUp.leakage',
  'scorers.md': 'scorers labels',
  'state-and-time.md': 'limits isolate clock revision',
  'statistics.md': 'aggregation calibration onFailure',
};
const pageOf = (key) => Object.keys(PAGES).find((page) => PAGES[page].split(' ').includes(key));

/** An object with no description of its own is listed key by key. */
function keyRows({ properties, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([name, property]) => {
    const key = prefix + name;
    if (key === '$schema') return [];
    if (!property.description && property.properties) return keyRows(property, `${key}.`);
    if (!property.description) throw new Error(`The key ${key} needs a .describe().`);
    const page = pageOf(key) ?? pageOf(key.split('.')[0]);
    const notes = [
      property.description,
      required.includes(name) && 'Required.',
      property.enum?.map((value) => code(value) + (value === property.default ? ' (default)' : '')).join(', '),
      !property.enum &&
        ['number', 'boolean'].includes(typeof property.default) &&
        property.default &&
        `Default: ${property.default}.`,
    ];
    return [[page ? `[${code(key)}](${page})` : code(key), notes.filter(Boolean).join(' ')]];
  });
}

const keys = (schema) =>
  table(['Key', 'Meaning'], keyRows(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })));

const PARTS = {
  commands,
  'shared options': () => options(true),
  'own options': () => options(false),
  'configuration keys': () => keys(configSchema),
  'scenario keys': () => keys(scenarioSchema),
};

/** A page with each part between `<!-- generated: name -->` and `<!-- end -->` written anew. */
export const withReference = (page) =>
  page.replace(
    /(<!-- generated: (.*?) -->).*?<!-- end -->/gs,
    (_, start, name) => `${start}\n\n${PARTS[name]()}\n\n<!-- end -->`,
  );
