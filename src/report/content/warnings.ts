import type { Report } from '../../analysis/report.ts';
import { series } from '../figures.ts';

/** Each sentence once, after the names of those that it is about, unless it names them itself. */
function merged(sources: { name: string; sentences: string[] }[]): string[] {
  const about = new Map<string, string[]>();
  for (const { name, sentences } of sources) {
    for (const sentence of sentences) about.set(sentence, [...(about.get(sentence) ?? []), name]);
  }
  return [...about].map(([sentence, names]) => {
    const words = new Set(sentence.split(/["\s]+/).map((word) => word.replace(/('s)?[.,:;]*$/, '')));
    const named = names.every((name) => words.has(name) || sentence.includes(`"${name}"`));
    return named || sources.length === 1 ? sentence : `${series(names)}: ${sentence}`;
  });
}

/** Why runs are invalid, apart from what a verdict has already said. */
function unsaidReasons({ configs, comparisons, gate }: Report): string[] {
  const said = gate ? gate.checks.map(({ message }) => message) : comparisons.flatMap(({ reasons }) => reasons);
  if (!gate && comparisons.length === 0) return [];
  return merged(
    configs.map(({ name, reasons }) => ({
      name,
      sentences: reasons.filter((reason) => !said.some((text) => text.includes(reason))),
    })),
  );
}

export function warnings(report: Report): string[] {
  return [
    ...new Set([
      ...unsaidReasons(report),
      ...report.warnings,
      ...merged(report.configs.map(({ name, warnings }) => ({ name, sentences: warnings }))),
      ...merged(report.comparisons.map(({ candidate, warnings }) => ({ name: candidate, sentences: warnings }))),
      ...[report.attribution, report.leakage, report.guards, report.diagnostics].flatMap(
        (part) => part?.warnings ?? [],
      ),
    ]),
  ];
}

/** Advice on sample size, repeats and attribution. */
export function notes({ comparisons, attribution }: Report): string[] {
  return merged(comparisons.map(({ candidate, notes }) => ({ name: candidate, sentences: notes }))).filter(
    (note) => !(attribution && note.includes('`samefacts attribute`')),
  );
}
