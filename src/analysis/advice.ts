import { counted, roughly, series, whole } from '../domain/phrasing.ts';
import { SIGNIFICANCE } from '../scoring/thresholds.ts';
import type { Contrast } from './comparison.ts';
import { uncheckedAdvice } from './judge-check.ts';

function sampleSize(contrast: Contrast): string | undefined {
  const { verdict, withheld, detectable, questionsNeeded, questions, clusters, margin } = contrast;
  if (verdict !== 'inconclusive' || withheld || detectable === null) return undefined;
  const reach = `These ${counted(questions, 'question')} can detect a difference of about ${roughly(detectable)}`;
  if (questionsNeeded === null || questionsNeeded <= questions) return `${reach}.`;
  return `${reach}; detecting ${margin} would take about ${whole(Number(roughly(questionsNeeded)))}${clusters < questions ? ', in clusters of the same size' : ''}.`;
}

/** Fewer than this widen the interval by a sixth or more. */
const FEW_DEGREES = 8;

function largeClusters({ degreesOfFreedom: degrees, clusters, verdict }: Contrast): string | undefined {
  if (verdict !== 'inconclusive' || !degrees || degrees >= FEW_DEGREES || 2 * degrees > clusters - 1) return undefined;
  return `The ${whole(clusters)} clusters are so unequal that they count as ${roughly(degrees + 1)}. Add questions outside the largest.`;
}

function lostToCorrection({ p, pAdjusted, withheld, reasons }: Contrast): string | undefined {
  if (withheld || reasons.length > 0 || p === null || pAdjusted === null) return undefined;
  if (p >= SIGNIFICANCE || pAdjusted < SIGNIFICANCE) return undefined;
  return `The interval leaves out zero, but p = ${roughly(p)} becomes ${roughly(pAdjusted)} once it is corrected for the other comparisons.`;
}

function repeats({ noise }: Contrast): string | undefined {
  if (!noise) return undefined;
  const share = `${Math.round(100 * noise.modelShare)}% of the noise is the model's own`;
  if (!noise.moreRepeatsHelp) return `${share}, so more repeats would help little: add questions.`;
  const narrower = Math.round(100 * (1 - Math.sqrt(1 - noise.modelShare / 2)));
  return `${share}, so more repeats would help: twice as many would narrow the interval by about ${narrower}%.`;
}

function severalFactors({ changed }: Contrast): string | undefined {
  if (changed.length < 2) return undefined;
  const fix = changed.includes('code')
    ? 'Replay both on the same code, and `samefacts attribute` can then split what remains.'
    : '`samefacts attribute` splits the difference among them.';
  return `More than one factor changed: ${series(changed)}. ${fix}`;
}

/** The cautious interval stands beside every verdict that has one, so only its dissent is a warning. */
function cautious({ cautiousInterval, verdict, margin, withheld }: Contrast): string[] {
  if (!cautiousInterval || withheld) return [];
  const [low, high] = cautiousInterval;
  const decided = verdict === 'better' || verdict === 'worse';
  const undone = decided ? low <= 0 && high >= 0 : verdict === 'equivalent' && Math.max(-low, high) > margin;
  if (!undone) return [];
  return [
    `The 95% interval may be too narrow, as it is with rare upsets or a fitted calibration. The cautious one allows for that, and would not support "${verdict}".`,
  ];
}

/** Two configurations often agree on a few answers. On this many, they differ on under 2% (the rule of three). */
const ENOUGH_ALIKE = 150;

/** Adds what the figures mean for the user's next step, once the verdict is settled. */
export function withAdvice(contrast: Contrast): Contrast {
  if (contrast.verdict === 'invalid') return contrast;
  const notes = [lostToCorrection, sampleSize, largeClusters, repeats, severalFactors].flatMap(
    (advise) => advise(contrast) ?? [],
  );
  // The verdict's own sentence says that a judge is unchecked. Labels that went unused are a warning.
  const unchecked = uncheckedAdvice(contrast);
  const hasNoLabels = contrast.judge?.status === 'no-labels';
  const mayYetDiffer = contrast.identical && (contrast.clusters < ENOUGH_ALIKE || (contrast.changes?.open ?? 0) > 0);
  const decision = contrast.verdict === 'inconclusive' || mayYetDiffer ? 'continue' : 'stop';
  return {
    ...contrast,
    ...(contrast.sequential && { decision }),
    notes: [...notes, ...(hasNoLabels ? unchecked : [])],
    warnings: [...contrast.warnings, ...cautious(contrast), ...(hasNoLabels ? [] : unchecked)],
  };
}
