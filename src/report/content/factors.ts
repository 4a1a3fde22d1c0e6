import type { Contrast } from '../../analysis/comparison.ts';
import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { isRecord, type Json, type JsonObject, sameJson } from '../../domain/json.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Block } from '../blocks.ts';
import { series } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';

const SHORT = 40;

function isUnset(value: Json | undefined): boolean {
  return value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** A factor's value for people: `neyman (correlation: 0.3)`, not its JSON. */
export function describeFactor(value: Json | undefined): string {
  if (isUnset(value)) return 'none';
  if (Array.isArray(value)) return value.map(describeFactor).join(', ');
  if (!isRecord(value)) return String(value);
  const key = ['rule', 'method', 'name'].find((name) => typeof value[name] === 'string');
  const options = Object.entries(value)
    .filter(([name]) => name !== key)
    .map(([name, option]) => `${name}: ${typeof option === 'string' ? option : JSON.stringify(option)}`)
    .join(', ');
  return key ? `${value[key]}${options && ` (${options})`}` : options;
}

/** The factors that some configuration sets. */
export function factorNames(configs: ConfigSummary[]): string[] {
  const names = new Set(configs.flatMap(({ factors }) => Object.keys(factors ?? {})));
  return [...names].filter((name) => configs.some(({ factors }) => !isUnset(factors?.[name])));
}

export function sameFactor(name: string, a: ConfigSummary, b: ConfigSummary): boolean {
  return sameJson(a.factors?.[name], b.factors?.[name]);
}

function changedParams(before: JsonObject, after: JsonObject): string {
  const show = (value: Json | undefined): string =>
    value === undefined ? 'unset' : clip(JSON.stringify(value), SHORT);
  return Object.keys({ ...before, ...after })
    .filter((key) => !sameJson(before[key], after[key]))
    .map((key) => `params.${key}: ${show(before[key])} → ${show(after[key])}`)
    .join('; ');
}

function change(name: string, from?: ConfigSummary, to?: ConfigSummary): string {
  if (name === 'code') return "the pipeline's code";
  const [old, now] = [from?.factors?.params, to?.factors?.params];
  if (name === 'params' && isRecord(old) && isRecord(now)) return changedParams(old, now) || name;
  const [before, after] = [from, to].map((side) => clip(oneLine(describeFactor(side?.factors?.[name])), SHORT));
  return name === 'prompt' || before === after ? name : `${name}: ${before} → ${after}`;
}

function held(name: string, value: Json | undefined): string {
  const text = oneLine(describeFactor(value));
  if (name === 'prompt' || text.length > SHORT) return name;
  return `${name === 'evidence' ? 'evidence mode' : name}: ${text}`;
}

/** Such as "shorter, 1a2b3c4+", where + marks edits that the commit does not hold. */
export function versionWords({ labels = [], commit }: Pick<ConfigSummary, 'labels' | 'commit'>): string {
  return [...labels, ...(commit ? [commit.hash.slice(0, 7) + (commit.dirty ? '+' : '')] : [])].join(', ');
}

/** What to call the baseline, where each version has its own. */
export function baselineName({ baseline, comparisons }: Report): string {
  return comparisons.every((contrast) => contrast.baseline === baseline) ? baseline : 'its earlier version';
}

const sidesOf = ({ configs }: Report, { baseline, candidate }: Contrast): (ConfigSummary | undefined)[] =>
  [baseline, candidate].map((name) => configs.find((config) => config.name === name));

function changeWords(report: Report, contrast: Contrast): string {
  const [from, to] = sidesOf(report, contrast);
  return contrast.changed.map((name) => change(name, from, to)).join('; ') || 'nothing';
}

/** Two versions' names do not say how they differ, so their verdict does. */
export function versionChange(report: Report, contrast: Contrast): string[] {
  const [from, to] = sidesOf(report, contrast);
  if (!from?.versionOf || !to) return [];
  const runs = [from, to].map((side) => `run ${side.run}${versionWords(side) && ` (${versionWords(side)})`}`);
  return [`Changed from ${runs.join(' to ')}: ${changeWords(report, contrast)}.`];
}

/** What each candidate changed, and what every configuration shares. */
export function changes(report: Report): Block[] {
  const { configs, comparisons } = report;
  const [first] = configs;
  if (!first?.factors || comparisons.length === 0) return [];
  const changed = comparisons.map((contrast): [string, string] => [contrast.candidate, changeWords(report, contrast)]);
  const versions = [...groupBy(configs, versionWords)].flatMap(([words, own]) =>
    words ? words + (own.length < configs.length ? ` for ${series(own.map(({ name }) => name))}` : '') : [],
  );
  const version: [string, string][] = versions.length > 0 ? [['Version', versions.join('; ')]] : [];
  const fixed = factorNames(configs)
    .filter((name) => configs.every((config) => sameFactor(name, first, config)))
    .map((name) => held(name, first.factors?.[name]));
  const heldFixed: [string, string][] = fixed.length > 0 ? [['Held fixed', fixed.join('; ')]] : [];
  return [{ kind: 'facts', rows: [...changed, ...heldFixed, ...version] }];
}
