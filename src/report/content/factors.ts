import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { isRecord, type Json, type JsonObject, sameJson } from '../../domain/json.ts';
import type { Block } from '../blocks.ts';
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

/** What each candidate changed, and what every configuration shares. */
export function changes({ configs, comparisons }: Report): Block[] {
  const [first] = configs;
  if (!first?.factors || comparisons.length === 0) return [];
  const named = (name: string): ConfigSummary | undefined => configs.find((config) => config.name === name);
  const changed = comparisons.map(({ baseline, candidate, changed }): [string, string] => [
    candidate,
    changed.map((name) => change(name, named(baseline), named(candidate))).join('; ') || 'nothing',
  ]);
  const fixed = factorNames(configs)
    .filter((name) => configs.every((config) => sameFactor(name, first, config)))
    .map((name) => held(name, first.factors?.[name]));
  const heldFixed: [string, string][] = fixed.length > 0 ? [['Held fixed', fixed.join('; ')]] : [];
  return [{ kind: 'facts', rows: [...changed, ...heldFixed] }];
}
