import type { DocumentEntry } from '../../domain/exchange.ts';
import type { Study } from '../../domain/study.ts';
import type { ModelUse } from '../../domain/trial.ts';
import { endOf, isAfterAsOf, startOf } from '../../evidence/leakage.ts';
import type { Leakage } from '../../evidence/leakage-findings.ts';
import { type Audit, type QuestionReadings, type Reading, urlsOf } from './audit.ts';
import { leakageWarnings } from './leakage-warnings.ts';

type Findings = Omit<Leakage, 'warnings'>;
type ConfigFindings = Leakage['configs'][number];

const MOST_EXAMPLES = 10;

/** A dated version that answered says more than the alias that was asked for. */
function cutoffOf({ model, answeredAs }: ModelUse, cutoffs: Study['cutoffs']): string | null {
  const name = [...answeredAs, model].find((known) => Object.hasOwn(cutoffs, known));
  return name === undefined ? null : (cutoffs[name] ?? null);
}

function addHindsight({ hindsight }: ConfigFindings, { trials }: Reading, resolvesAt: string, study: Study): void {
  const suspects = new Map<string, string | null>();
  for (const use of trials.flatMap(({ models }) => models)) {
    const cutoff = cutoffOf(use, study.cutoffs);
    const couldKnow = cutoff === null || endOf(cutoff) >= startOf(resolvesAt);
    if (couldKnow && startOf(use.lastAt) > endOf(resolvesAt)) suspects.set(use.model, cutoff);
  }
  for (const [model, cutoff] of suspects) {
    const entry = hindsight.find((known) => known.model === model);
    if (entry) entry.questions++;
    else hindsight.push({ model, cutoff, questions: 1 });
  }
}

function addDocuments(found: Findings, seen: QuestionReadings): void {
  const {
    question: { id, asOf },
    readings,
    lateText = [],
  } = seen;
  const documents = [...seen.documents, ...lateText.map(({ entry }) => entry)];
  const isLate = ({ published }: DocumentEntry): boolean => isAfterAsOf(published, asOf);
  const all = urlsOf(documents).size;
  const late = new Map(documents.filter(isLate).map(({ url, published }) => [url, published]));
  found.documents += all;
  found.undated += all - urlsOf(documents.filter(({ published }) => published !== null)).size;
  found.afterAsOf += late.size;
  for (const [url, published] of [...late].slice(0, MOST_EXAMPLES - found.examples.length)) {
    if (published && asOf) found.examples.push({ question: id, url, published, asOf });
  }
  for (const [at, config] of found.configs.entries()) {
    const beside = lateText.filter(({ readBy }) => readBy[at]).map(({ entry }) => entry);
    const read = [...(readings[at]?.documents ?? []), ...beside];
    config.readAfterAsOf = (config.readAfterAsOf ?? 0) + urlsOf(read.filter(isLate)).size;
  }
}

/** Looks for ways in which an outcome could have reached a forecast, by the dates that the recording holds. */
export function leakageAudit(names: string[], study: Study): Audit<Leakage> {
  const found: Findings = {
    policy: study.leakage,
    documents: 0,
    undated: 0,
    afterAsOf: 0,
    examples: [],
    capturedAfterResolution: [],
    withoutResolvesAt: 0,
    configs: names.map((name) => ({ name, readAfterAsOf: 0, hindsight: [] })),
  };
  return {
    add(seen) {
      addDocuments(found, seen);
      const { id, resolvesAt } = seen.question;
      if (resolvesAt === undefined) {
        found.withoutResolvesAt++;
        return;
      }
      if (seen.capturedAt.some((time) => startOf(time) > endOf(resolvesAt))) found.capturedAfterResolution.push(id);
      for (const [at, config] of found.configs.entries()) {
        const reading = seen.readings[at];
        if (reading) addHindsight(config, reading, resolvesAt, study);
      }
    },
    findings: () => ({ ...found, warnings: leakageWarnings(found) }),
  };
}
