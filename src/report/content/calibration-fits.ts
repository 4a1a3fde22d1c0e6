import type { Report } from '../../analysis/report.ts';
import { type Block, paragraph } from '../blocks.ts';
import { decimal } from '../figures.ts';

function probabilityFits({ configs }: Report): Block[] {
  return configs.flatMap(({ name, calibration, brier, kinds }): Block[] => {
    if (!calibration) return [];
    const after = kinds?.binary?.scores.brier ?? brier;
    const { method, validation, brierBefore, brierInSample, spread, fixed } = calibration;
    const spreads = spread.map(({ parameter, min, max }) => `${parameter} ${decimal(min, 3)} to ${decimal(max, 3)}`);
    const fit = JSON.stringify(fixed);
    const sentences = [
      `${name}: ${method} calibration (${validation}) took the Brier score from ${decimal(brierBefore)} to ${decimal(after)}.`,
      brierInSample === null ? '' : `In sample, which flatters it, the score is ${decimal(brierInSample)}.`,
      spreads.length > 0 ? `Over the folds: ${spreads.join(', ')}.` : '',
      brierInSample === null ? '' : `The fit on every question is ${fit.length > 160 ? 'in the JSON report.' : fit}`,
    ];
    return [paragraph(sentences.filter(Boolean).join(' '))];
  });
}

function exponentFits({ configs }: Report): Block[] {
  return configs.flatMap(({ name, kinds = {} }) =>
    Object.entries(kinds).flatMap(([kind, { calibration, scores }]) => {
      if (!calibration) return [];
      const { exponent, validation, logBefore, logInSample } = calibration;
      const moved = `${name}: on ${kind} questions, exponent calibration (${validation}) took the log score from ${decimal(logBefore)} to ${decimal(scores.log)}.`;
      if (logInSample === null) return paragraph(moved);
      return paragraph(
        `${moved} In sample, which flatters it, the score is ${decimal(logInSample)}. The exponent fitted to every question is ${decimal(exponent, 3)}.`,
      );
    }),
  );
}

export function calibrationFits(report: Report): Block[] {
  return [...probabilityFits(report), ...exponentFits(report)];
}
