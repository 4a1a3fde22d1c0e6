import type { Fairness } from '../../evidence/fairness-findings.ts';
import { mean } from '../../scoring/moments.ts';
import { type Audit, urlsOf } from './audit.ts';

type Side = Omit<Fairness['configs'][number], 'documentsPerQuestion'>;

/** A smaller gap between the sides' shares of recorded answers is no advantage worth naming. */
const NOTABLE_GAP = 0.1;

const meanOrNull = (values: number[]): number | null => (values.length > 0 ? mean(values) : null);

function overlapOf(a: Set<string>, b: Set<string>): number[] {
  const either = new Set([...a, ...b]).size;
  return either > 0 ? [(a.size + b.size - either) / either] : [];
}

function favoured(a: Side, b: Side): string | null {
  const share = ({ recorded, ranked }: Side): number => recorded / (recorded + ranked);
  if (share(a) - share(b) >= NOTABLE_GAP) return a.name;
  return share(b) - share(a) >= NOTABLE_GAP ? b.name : null;
}

/** How each configuration was served, and how far each read the same documents as the baseline. */
export function fairnessAudit(names: string[], baseline: string): Audit<Fairness> {
  const sides = names.map((name) => ({
    served: { name, searches: 0, recorded: 0, ranked: 0 },
    sizes: [] as number[],
    overlaps: [] as number[],
  }));
  const baselineAt = names.indexOf(baseline);
  return {
    add({ readings }) {
      const urls = readings.map((reading) => reading && urlsOf(reading.documents));
      for (const [at, { served, sizes, overlaps }] of sides.entries()) {
        for (const way of ['searches', 'recorded', 'ranked'] as const) served[way] += readings[at]?.[way] ?? 0;
        const [own, baselines] = [urls[at], urls[baselineAt]];
        if (own) sizes.push(own.size);
        if (own && baselines) overlaps.push(...overlapOf(own, baselines));
      }
    },
    findings() {
      const base = sides[baselineAt];
      return {
        configs: sides.map(({ served, sizes }) => ({ ...served, documentsPerQuestion: meanOrNull(sizes) })),
        pairs: sides
          .filter((side) => side !== base)
          .map(({ served, overlaps }) => ({
            baseline,
            candidate: served.name,
            overlap: meanOrNull(overlaps),
            homeAdvantage: base ? favoured(base.served, served) : null,
          })),
      };
    },
  };
}
