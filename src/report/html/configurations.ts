import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { isRecord, type Json } from '../../domain/json.ts';
import { describeFactor, factorNames, sameFactor } from '../content/factors.ts';
import { counted } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { clip } from '../plain-text.ts';
import { folded, htmlTable } from './blocks.ts';
import { differInSpaceOnly, diffTexts, nearChanges, type Piece } from './client/text-diff.js';

const LONGEST_PROMPT = 50_000;
const LONGEST_VALUE = 600;

/** The pipeline's prompt, or a stage's. */
interface Prompt {
  title: string;
  of(config: ConfigSummary): string;
}

const textIn = (value: Json | undefined): string => (typeof value === 'string' ? value : '');

function stagesOf({ factors }: ConfigSummary): Record<string, Json>[] {
  return Array.isArray(factors?.stages) ? factors.stages.flatMap((stage) => (isRecord(stage) ? [stage] : [])) : [];
}

function promptsOf(configs: ConfigSummary[]): Prompt[] {
  const stages = new Set(configs.flatMap(stagesOf).map(({ name }) => textIn(name)));
  const ofStage = (stage: string): Prompt => ({
    title: `${stage} prompt`,
    of: (config) => textIn(stagesOf(config).find(({ name }) => name === stage)?.prompt),
  });
  return [{ title: 'prompt', of: ({ factors }) => textIn(factors?.prompt) }, ...[...stages].map(ofStage)];
}

function skipped(characters: number, why: string): Content {
  return markup`<span class="skipped">${counted(characters, 'character')} ${why}</span>`;
}

function bounded(text: string): Content {
  return text.length > LONGEST_PROMPT
    ? [text.slice(0, LONGEST_PROMPT), skipped(text.length - LONGEST_PROMPT, 'cut to fit')]
    : text;
}

function promptDiff(prompt: Prompt, baseline: ConfigSummary, candidate: ConfigSummary): Content {
  const [before, after] = [prompt.of(baseline), prompt.of(candidate)];
  const [left, right] = diffTexts(before, after);
  const side = (name: string, pieces: Piece[], mark: (text: Content) => Content): Content => {
    const shown = nearChanges(pieces).map(({ text, changed, skipped: count }) => {
      if (count) return skipped(count, 'unchanged');
      return changed ? mark(bounded(text)) : text;
    });
    return markup`<figure><figcaption><b>${name}</b>${pieces.length === 0 && ' has none'}</figcaption><pre class="prompt">${shown}</pre></figure>`;
  };
  return [
    markup`<div class="sides">${side(baseline.name, left, (text) => markup`<del>${text}</del>`)}${side(candidate.name, right, (text) => markup`<ins>${text}</ins>`)}</div>`,
    differInSpaceOnly(before, after) &&
      markup`<p class="caption">Only white space differs: · is a space, → a tab, ↵ a line feed and ␍ a carriage return.</p>`,
  ];
}

/** Each wording beside the baseline's, and then whole where that diff does not already show all of it. */
function promptSection(prompt: Prompt, baseline: ConfigSummary, configs: ConfigSummary[]): Content {
  const distinct = configs.filter(
    (config, index) => configs.findIndex((other) => prompt.of(other) === prompt.of(config)) === index,
  );
  const reworded = distinct.slice(1);
  const isAbridged = (text: string): boolean => reworded.length === 0 || nearChanges([{ text }]).length > 1;
  return [
    reworded.length > 0 && markup`<h3>What changed in the ${prompt.title}</h3>`,
    reworded.map((config) => promptDiff(prompt, baseline, config)),
    distinct
      .filter((config) => prompt.of(config) && isAbridged(prompt.of(config)))
      .map((config) =>
        folded(
          `The whole ${prompt.title} of ${config.name}`,
          markup`<pre class="prompt">${bounded(prompt.of(config))}</pre>`,
        ),
      ),
  ];
}

/** A prompt is counted here, and shown under the table. */
function cell(name: string, config: ConfigSummary): string {
  const brief = (prompt: Json | undefined): string => counted(textIn(prompt).match(/\S+/g)?.length ?? 0, 'word');
  const value = config.factors?.[name];
  if (name === 'prompt' && value) return brief(value);
  const stages = stagesOf(config).map((stage) => (stage.prompt ? { ...stage, prompt: brief(stage.prompt) } : stage));
  return clip(describeFactor(name === 'stages' ? stages : value), LONGEST_VALUE);
}

/** The factors side by side, with those that differ from the baseline's marked, and the prompts' differences. */
export function configurations({ configs }: Report): Content[] {
  const [baseline] = configs;
  if (!baseline?.factors) return [];
  const names = factorNames(configs);
  const differs = (name: string | undefined, config: ConfigSummary | undefined): boolean =>
    name !== undefined && config !== undefined && !sameFactor(name, baseline, config);
  const factors = htmlTable(
    {
      kind: 'table',
      columns: [{ title: 'factor' }, ...configs.map(({ name }) => ({ title: name }))],
      rows: names.map((name) => [name, ...configs.map((config) => cell(name, config))]),
    },
    (row, column) => (differs(names[row], configs[column - 1]) ? 'changed' : ''),
  );
  return [
    factors,
    configs.length > 1 && markup`<p class="caption">Marked values differ from the baseline's, in the first column.</p>`,
    promptsOf(configs).map((prompt) => promptSection(prompt, baseline, configs)),
  ];
}
