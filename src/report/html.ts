import type { Report } from '../analysis/report.ts';
import { type Block, list, section } from './blocks.ts';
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
import { beforeOutcomes } from './content/before-outcomes.ts';
import { calibrationFits } from './content/calibration-fits.ts';
import { confidenceSentences } from './content/confidence.ts';
import { splits } from './content/differences.ts';
import { scorerTable } from './content/scorers.ts';
import { allScores, scoreCaveats } from './content/scores.ts';
import { cost, serving } from './content/serving.ts';
import { gateFinding, SIMULATED, verdicts } from './content/verdicts.ts';
import { htmlBlocks, tiles } from './html/blocks.ts';
import { calibrationPanels } from './html/calibration-plots.ts';
import { configurations } from './html/configurations.ts';
import { htmlPage } from './html/page.ts';
import { BUDGET, type EvidenceSource, questionSection } from './html/question-section.ts';
import { reliabilityPanels } from './html/reliability-plot.ts';
import { sequencePanels } from './html/sequence-plot.ts';
import { attributionSection, pendingVerdicts, remarks, verdictSection } from './html/verdict-section.ts';
import { type Content, Markup, markup } from './markup.ts';

const SCRIPTS = [
  ...['address', 'study', 'question-list', 'documents', 'text-diff', 'texts', 'align', 'trials', 'question-view'],
  ...['distributions', 'scatter', 'audits', 'routes'],
];

export interface PageOptions {
  budget?: typeof BUDGET;
  /** What a shell's `cd` takes to reach the folder that the report's commands run in. */
  folder?: string;
  /** The audits are still to come, from the page's server. */
  auditing?: boolean;
}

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

function confidence({ configs, rows }: Report): Content[] {
  return htmlBlocks(list(configs.flatMap((config) => confidenceSentences(rows, config))));
}

function evidence(report: Report): Content[] {
  return tiles(
    section('How it was served', [...serving(report), ...overlap(report.fairness)]),
    section('Model calls and cost', cost(report)),
    section('Scorers', scorerTable(report)),
    section('Leakage', [...leakageCounts(report.leakage), ...leakageDetails(report.leakage)]),
    section('Guards', guardDecisions(report.guards)),
    section('Wording that rationales share with their documents', rationaleSupport(report.diagnostics)),
  );
}

/** The output has a name of its own, so that it can be held against this page. */
function reproduction(reproduce: string, folder: string | undefined): Block {
  const command = `${folder ? `cd ${folder} && ` : ''}npx ${reproduce} --output reproduced.html`;
  const why = /^samefacts compare .* --run /.test(reproduce)
    ? 'This command gives the result again from the same stored runs, and changes nothing:'
    : 'This command gives the result again, for as long as its inputs stay as they are:';
  return { kind: 'command', why, command };
}

function provenance({ recording, reproduce, configs }: Report, folder: string | undefined): Block[] {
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
    ...(reproduce ? [reproduction(reproduce, folder)] : []),
  ];
}

type AuditedPart = 'verdicts' | 'remarks' | 'sequence-plots' | 'score-tiles' | 'evidence-tiles';

/** The parts of the page that the audits add to, by the ids of their elements. */
export function auditedParts(report: Report, isPending = false): Record<AuditedPart, string> {
  const text = (content: Content): string => markup`${content}`.text;
  const comparisons = report.comparisons.map((contrast) => ({ ...contrast, verdict: 'inconclusive' as const }));
  const undecided = { ...report, comparisons, splits: [] };
  return {
    verdicts: text(isPending ? pendingVerdicts(report) : verdictSection(report)),
    remarks: text(remarks(report)),
    'sequence-plots': text(sequencePanels(isPending ? undecided : report)),
    'score-tiles': text(scores(isPending ? undecided : report)),
    'evidence-tiles': text(evidence(report)),
  };
}

/** One self-contained page. A reader is asked only for as much evidence as fits. */
export function renderHtml(report: Report, source: EvidenceSource, options: PageOptions = {}): string {
  const { budget = BUDGET, folder, auditing } = options;
  const isPending = auditing && report.comparisons.some(({ verdict, scope }) => verdict !== 'invalid' && !scope);
  const parts = auditedParts(report, isPending);
  const part = (id: AuditedPart, notice?: Content): Content =>
    (parts[id] || auditing) && markup`<div class="flow" id="${id}">${notice}${new Markup(parts[id])}</div>`;
  const pending =
    auditing &&
    markup`<p class="notice" id="auditing" role="status">Still checking the evidence for coverage, leakage and fairness. More warnings may follow.</p>`;
  const factors = configurations(report);
  // Many long prompts take their room from the questions.
  const data = Math.max(0, budget.data - Buffer.byteLength(markup`${factors}`.text));
  const questions = questionSection(report, source, { list: Math.min(budget.list, data), data });
  const [first] = report.gate ? [gateFinding(report.gate)] : verdicts(report);
  const subject = report.recording?.path.split('/').at(-1) ?? 'scored forecasts';
  return htmlPage({
    title: `${report.simulated ? 'Simulated: ' : ''}${isPending ? subject : (first?.text ?? '')} (samefacts)`,
    subject,
    notice: report.simulated ? SIMULATED : undefined,
    sections: [
      { id: 'verdict', title: 'Verdict', body: [part('verdicts'), part('remarks', pending)] },
      { id: 'sequence', title: 'Over time', body: [parts['sequence-plots'] && part('sequence-plots')] },
      { id: 'open', title: 'Before outcomes', body: htmlBlocks(beforeOutcomes(report, 10)) },
      { id: 'attribution', title: 'Attribution', body: attributionSection(report.attribution) },
      { id: 'questions', title: 'Questions', body: questions.body },
      { id: 'configurations', title: 'Configurations', body: factors },
      { id: 'scores', title: 'Scores', body: [part('score-tiles')] },
      {
        id: 'reliability',
        title: 'Reliability',
        body: [confidence(report), reliabilityPanels(report), calibrationPanels(report)],
      },
      { id: 'audit', title: 'Evidence', body: [part('evidence-tiles')] },
      { id: 'reproduce', title: 'Reproduce', body: htmlBlocks(provenance(report, folder)) },
    ],
    scripts: SCRIPTS,
    served: source !== null && 'served' in source,
    data: questions.data,
  });
}
