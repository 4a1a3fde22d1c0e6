import type { Contrast } from '../analysis/comparison.ts';
import type { Report } from '../analysis/report.ts';
import { metricFacts } from '../kinds/metrics.ts';
import { type Table, table } from './blocks.ts';
import { baselineName } from './content/factors.ts';
import { mainScores } from './content/scores.ts';
import { SIMULATED, verdictLabel, verdicts } from './content/verdicts.ts';
import { NONE, pValue, range, signed } from './figures.ts';
import { oneLine } from './plain-text.ts';

const NAMED: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
};

/** A bracket or a star at the start of a row would be read as an argument of the `\\` before it. */
function asTex(text: string): string {
  return oneLine(text).replace(/[\\~^<>|]|([&%$#_{}])|([[\]*])/g, (sign, reserved, braced) => {
    if (braced) return `{${sign}}`;
    return reserved ? `\\${sign}` : (NAMED[sign] as string);
  });
}

function figure(text: string): string {
  return text === NONE ? '--' : asTex(text).replace(/(?<=^| )-(?=\d)/g, () => '$-$');
}

function tabular({ columns, rows }: Table): string[] {
  const line = (cells: string[]): string => `    ${cells.join(' & ')} \\\\`;
  return [
    `  \\begin{tabular}{${columns.map(({ align }) => (align ? 'r' : 'l')).join('')}}`,
    '    \\toprule',
    line(columns.map(({ title }) => asTex(title))),
    '    \\midrule',
    ...rows.map((row) => line(row.map((cell, at) => (columns[at]?.align ? figure(cell) : asTex(cell))))),
    '    \\bottomrule',
    '  \\end{tabular}',
  ];
}

function differences(report: Report): Table {
  const { comparisons, metric } = report;
  return table<Contrast>(comparisons, {
    [`against ${baselineName(report)}`]: ({ candidate }) => candidate,
    [`>${metricFacts(metric).short} difference`]: ({ difference }) => signed(difference),
    '>95% interval': ({ interval }) => range(interval),
    '>adjusted p': ({ pAdjusted, withheld }) => pValue(withheld ? null : pAdjusted),
    verdict: verdictLabel,
  });
}

function caption(report: Report): string {
  const { comparisons, higherIsBetter, recording, simulated } = report;
  const intervals = comparisons.some(({ sequential }) => sequential) ? 'hold at every look' : 'hold for a single look';
  const method = `${higherIsBetter ? 'Positive' : 'Negative'} differences are better. Intervals are cluster-robust and ${intervals}; p is corrected by Holm's method.`;
  const sentences = [
    simulated && SIMULATED,
    ...verdicts(report).map(({ text }) => text),
    comparisons.length > 0 && method,
    recording && `Evidence digest ${recording.evidenceDigest.slice(0, 16)}.`,
  ];
  return asTex(sentences.filter(Boolean).join(' '));
}

/** The scores and the differences, as a float to `\input`. */
export function renderLatex(report: Report): string {
  const lines = [
    '% Needs \\usepackage{booktabs}.',
    '\\begin{table}',
    '  \\centering',
    `  \\caption{${caption(report)}}`,
    ...tabular(mainScores(report)),
    ...(report.comparisons.length > 0 ? ['  \\par\\medskip', ...tabular(differences(report))] : []),
    '\\end{table}',
  ];
  return `${lines.join('\n')}\n`;
}
