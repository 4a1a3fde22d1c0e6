import { type Change, diffLines, diffWordsWithSpace } from 'diff';
import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { describeFactor, factorNames, sameFactor } from '../content/factors.ts';
import { counted } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { clip } from '../plain-text.ts';
import { folded, htmlTable } from './blocks.ts';

const CONTEXT = 160;
const LONGEST_PROMPT = 50_000;
const LONGEST_VALUE = 600;
/** The diff takes time quadratic in its edits; prompts further apart than this are compared by line. */
const MOST_EDITS = 1000;

function promptOf({ factors }: ConfigSummary): string {
  return typeof factors?.prompt === 'string' ? factors.prompt : '';
}

function skipped(characters: number, why: string): Content {
  return markup`<span class="skipped">${counted(characters, 'character')} ${why}</span>`;
}

function bounded(text: string): Content {
  return text.length > LONGEST_PROMPT
    ? [text.slice(0, LONGEST_PROMPT), skipped(text.length - LONGEST_PROMPT, 'cut to fit')]
    : text;
}

function changesBetween(before: string, after: string): Pick<Change, 'value' | 'added' | 'removed'>[] {
  return (
    diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ??
    diffLines(before, after, { maxEditLength: MOST_EDITS }) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ]
  );
}

function unchanged(text: string): Content {
  if (text.length < 3 * CONTEXT) return text;
  return [text.slice(0, CONTEXT), skipped(text.length - 2 * CONTEXT, 'unchanged'), text.slice(-CONTEXT)];
}

function promptDiff(baseline: ConfigSummary, candidate: ConfigSummary): Content {
  const changes = changesBetween(promptOf(baseline), promptOf(candidate));
  const side = (name: string, hidden: 'added' | 'removed'): Content => {
    const own = changes.filter((change) => !change[hidden]);
    const isEdit = (index: number): boolean => Boolean(own[index]?.added || own[index]?.removed);
    const pieces = own.map(({ value }, index) => {
      // A space between two edited words joins them into one mark.
      if (!isEdit(index) && !(value === ' ' && isEdit(index - 1) && isEdit(index + 1))) return unchanged(value);
      return hidden === 'added' ? markup`<del>${bounded(value)}</del>` : markup`<ins>${bounded(value)}</ins>`;
    });
    return markup`<figure><figcaption><b>${name}</b></figcaption><pre class="prompt">${pieces}</pre></figure>`;
  };
  return markup`<div class="sides">${side(baseline.name, 'added')}${side(candidate.name, 'removed')}</div>`;
}

/** The factors side by side, with those that differ from the baseline's marked, and the prompts' differences. */
export function configurations({ configs }: Report): Content[] {
  const [baseline] = configs;
  if (!baseline?.factors) return [];
  const names = factorNames(configs);
  const differs = (name: string | undefined, config: ConfigSummary | undefined): boolean =>
    name !== undefined && config !== undefined && !sameFactor(name, baseline, config);
  const cell = (name: string, config: ConfigSummary): string => {
    if (name !== 'prompt' || !promptOf(config)) return clip(describeFactor(config.factors?.[name]), LONGEST_VALUE);
    return counted(promptOf(config).trim().split(/\s+/).length, 'word');
  };
  const factors = htmlTable(
    {
      kind: 'table',
      columns: [{ title: 'factor' }, ...configs.map(({ name }) => ({ title: name }))],
      rows: names.map((name) => [name, ...configs.map((config) => cell(name, config))]),
    },
    (row, column) => (differs(names[row], configs[column - 1]) ? 'changed' : ''),
  );
  const reworded = configs.filter(
    (config, index) =>
      differs('prompt', config) && configs.findIndex((other) => promptOf(other) === promptOf(config)) === index,
  );
  // A diff already shows a short prompt whole.
  const whole = [baseline, ...reworded].filter(
    (config) => promptOf(config).length >= (reworded.length > 0 ? 3 * CONTEXT : 1),
  );
  return [
    factors,
    configs.length > 1 && markup`<p class="caption">Marked values differ from the baseline's, in the first column.</p>`,
    reworded.length > 0 && [
      markup`<h3>What changed in the prompt</h3>`,
      reworded.map((config) => promptDiff(baseline, config)),
    ],
    whole.map((config) =>
      folded(`The whole prompt of ${config.name}`, markup`<pre class="prompt">${bounded(promptOf(config))}</pre>`),
    ),
  ];
}
