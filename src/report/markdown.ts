import type { Report } from '../analysis/report.ts';
import { type Block, paragraph, section, table } from './blocks.ts';
import { differencesTitle, gateChecks } from './content/differences.ts';
import { summary } from './content/summary.ts';
import { gateFinding, simulatedNotice, verdictLabel, verdicts } from './content/verdicts.ts';
import { pValue, range, signed } from './figures.ts';
import { markdownBlocks } from './markdown-blocks.ts';

function differences(report: Report): Block[] {
  if (report.comparisons.every(({ difference }) => difference === null)) return [];
  return section(differencesTitle(report), [
    table(report.comparisons, {
      config: ({ candidate }) => candidate,
      verdict: verdictLabel,
      '>difference': ({ difference }) => signed(difference),
      '>95% interval': ({ interval }) => range(interval),
      '>adjusted p': ({ pAdjusted, withheld }) => pValue(withheld ? null : pAdjusted),
    }),
    paragraph(`${report.higherIsBetter ? 'Positive' : 'Negative'} is better. The margin is ${report.margin}.`),
  ]);
}

/** For a pull request or a job summary. */
export function renderMarkdown(report: Report): string {
  const { gate, recording, reproduce } = report;
  const findings = gate ? [gateFinding(gate)] : verdicts(report);
  return markdownBlocks([
    ...findings,
    ...simulatedNotice(report),
    ...(gate ? [gateChecks(gate)] : []),
    ...summary(report, differences(report)),
    ...section('Reproduce', [
      ...(recording ? [paragraph(`Evidence digest: ${recording.evidenceDigest}`)] : []),
      ...(reproduce ? [{ kind: 'command', why: '', command: reproduce } as const] : []),
    ]),
  ]);
}
