import type { Report } from '../analysis/report.ts';
import type { EvidenceReader } from '../queries/question-evidence.ts';
import { type Block, section } from './blocks.ts';
import {
  debateConduct,
  guardDecisions,
  leakageCounts,
  leakageDetails,
  memberAgreement,
  overlap,
  rationaleSupport,
  stageScores,
} from './content/audits.ts';
import { calibrationFits } from './content/calibration-fits.ts';
import { splits } from './content/differences.ts';
import { allScores, scoreCaveats } from './content/scores.ts';
import { cost, serving } from './content/serving.ts';
import { gateFinding, SIMULATED, verdicts } from './content/verdicts.ts';
import { htmlBlocks, tiles } from './html/blocks.ts';
import { calibrationPanels } from './html/calibration-plots.ts';
import { configurations } from './html/configurations.ts';
import { htmlPage } from './html/page.ts';
import { BUDGET, questionSection } from './html/question-section.ts';
import { reliabilityPanels } from './html/reliability-plot.ts';
import { attributionSection, verdictSection } from './html/verdict-section.ts';
import { type Content, markup } from './markup.ts';

const SCRIPTS = ['dom', 'study', 'question-list', 'documents', 'trials', 'distributions', 'question-view', 'routes'];

function scores(report: Report): Content[] {
  return tiles(
    [...scoreCaveats(report), ...allScores(report)],
    [
      ...section('Calibration fits', calibrationFits(report)),
      ...section('Splits', splits(report)),
      ...section('Scores step by step', stageScores(report.diagnostics)),
      ...section('How alike the members are', memberAgreement(report.diagnostics)),
      ...section('Debates', debateConduct(report.diagnostics)),
    ],
  );
}

function evidence(report: Report): Content[] {
  return tiles(
    section('How it was served', [...serving(report), ...overlap(report.fairness)]),
    section('Model calls and cost', cost(report)),
    section('Leakage', [...leakageCounts(report.leakage), ...leakageDetails(report.leakage)]),
    section('Guards', guardDecisions(report.guards)),
    section('Wording that rationales share with their documents', rationaleSupport(report.diagnostics)),
  );
}

function provenance({ recording, reproduce, configs }: Report): Block[] {
  const runs = configs.flatMap(({ name, run }) => (run ? `${name}: run ${run}` : []));
  const rows: [string, string][] = recording
    ? [
        ['Recording', recording.path],
        ['Evidence digest', recording.evidenceDigest],
      ]
    : [];
  if (runs.length > 0) rows.push(['Runs', runs.join(', ')]);
  return [
    ...(rows.length > 0 ? [{ kind: 'facts', rows } as const] : []),
    ...(reproduce
      ? [{ kind: 'command', why: 'This command gives the result again:', command: reproduce } as const]
      : []),
  ];
}

/** One self-contained page. `read` is asked only for as much evidence as fits. */
export function renderHtml(report: Report, read: EvidenceReader | null, budget = BUDGET): string {
  const factors = configurations(report);
  // Many long prompts take their room from the questions.
  const data = Math.max(0, budget.data - Buffer.byteLength(markup`${factors}`.text));
  const questions = questionSection(report, read, { list: Math.min(budget.list, data), data });
  const [first] = report.gate ? [gateFinding(report.gate)] : verdicts(report);
  return htmlPage({
    title: `${report.simulated ? 'Simulated: ' : ''}${first?.text ?? ''} (samefacts)`,
    subject: report.recording?.path.split('/').at(-1) ?? 'scored forecasts',
    notice: report.simulated ? SIMULATED : undefined,
    sections: [
      { id: 'verdict', title: 'Verdict', body: verdictSection(report) },
      { id: 'attribution', title: 'Attribution', body: attributionSection(report.attribution) },
      { id: 'questions', title: 'Questions', body: questions.body },
      { id: 'configurations', title: 'Configurations', body: factors },
      { id: 'scores', title: 'Scores', body: scores(report) },
      { id: 'reliability', title: 'Reliability', body: [...reliabilityPanels(report), ...calibrationPanels(report)] },
      { id: 'audit', title: 'Evidence', body: evidence(report) },
      { id: 'reproduce', title: 'Reproduce', body: htmlBlocks(provenance(report)) },
    ],
    scripts: SCRIPTS,
    data: questions.data,
  });
}
