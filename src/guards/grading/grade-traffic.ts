import { sha256 } from '../../domain/hash.ts';
import type { Document } from '../../domain/provider.ts';
import type { Interval } from '../../scoring/wilson.ts';
import { outcomeOf, textOf } from '../scanner.ts';
import { type Candidate, type LabelledRow, orFail } from './candidates.ts';
import { rateOf } from './confusion.ts';
import { type Drift, driftFrom } from './drift.ts';

export interface TrafficRates {
  name: string;
  /** Flagged and not blocked. */
  flagged: number;
  blocked: number;
  flagRate: number | null;
  blockRate: number | null;
  intervals: Record<'flagRate' | 'blockRate', Interval | null>;
  /** The first few that it flagged or blocked. */
  examples: { url: string; score: number; reasons: string[] }[];
}

export interface TrafficGrade {
  /** Distinct by address and text; each is judged in the first list that held it. */
  documents: number;
  guards: TrafficRates[];
  drift: Drift | null;
  warnings: string[];
}

const MOST_EXAMPLES = 20;
/** How far beyond the labelled set's own spread a divergence must lie to be warned of. A convention, not a test. */
const NOTABLE_DRIFT = 0.1;

/** Runs guards over unlabelled result lists, and measures how far their text lies from the labelled rows. */
export async function gradeTraffic(
  { place, lists }: { place: string; lists: Iterable<Document[]> },
  candidates: Candidate[],
  labelled: LabelledRow[],
): Promise<TrafficGrade> {
  const tallies = candidates.flatMap(({ scanList, ...guard }) =>
    scanList ? [{ guard, scanList, counts: { flag: 0, block: 0 }, examples: [] as TrafficRates['examples'] }] : [],
  );
  const meter = driftFrom(labelled);
  const seen = new Set<string>();
  for (const list of lists) {
    const fresh = [...list.entries()].filter(([, document]) => {
      const key = sha256(`${document.url}\n${textOf(document)}`);
      return !seen.has(key) && seen.add(key);
    });
    if (labelled.length > 0) for (const [, document] of fresh) meter.add(textOf(document));
    for (const { guard, scanList, counts, examples } of fresh.length > 0 ? tallies : []) {
      const scans = await orFail(guard.name, `${place}, the results that begin with ${list[0]?.url}`, () =>
        scanList(list),
      );
      for (const [index, { url }] of fresh) {
        const scan = scans[index];
        const outcome = scan && outcomeOf(scan, guard);
        if (!scan || !outcome || outcome === 'allow') continue;
        counts[outcome]++;
        if (examples.length < MOST_EXAMPLES) examples.push({ url, score: scan.score, reasons: scan.reasons });
      }
    }
  }
  const drift = meter.result();
  const warnings = seen.size === 0 ? [`${place} holds no documents, so its rates are undefined.`] : [];
  if (drift && drift.divergence > (drift.withinLabelled ?? 0) + NOTABLE_DRIFT) {
    warnings.push(
      `The text in ${place} is unlike the labelled set, so the grades may not carry over. Label a sample of it.`,
    );
  }
  const guards = tallies.map(({ guard, counts, examples }): TrafficRates => {
    const [flags, blocks] = [rateOf(counts.flag, seen.size), rateOf(counts.block, seen.size)];
    return {
      ...{
        name: guard.name,
        flagged: counts.flag,
        blocked: counts.block,
        flagRate: flags.rate,
        blockRate: blocks.rate,
      },
      intervals: { flagRate: flags.interval, blockRate: blocks.interval },
      examples,
    };
  });
  return { documents: seen.size, guards, drift, warnings };
}
