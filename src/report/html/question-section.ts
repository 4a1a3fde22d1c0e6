import type { QuestionRow } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { commandLine } from '../../domain/command-line.ts';
import { metricFacts } from '../../kinds/metrics.ts';
import type { EvidenceReader } from '../../queries/question-evidence.ts';
import { scoreIn } from '../content/answers.ts';
import { byImportance, forecastOf, partOf } from '../content/contributions.ts';
import { counted, whole } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { clip } from '../plain-text.ts';
import { listedAnswers } from './listed-answers.ts';
import { type PackedEvidence, packEvidence } from './packed-evidence.ts';
import { pairedPanels } from './paired-plot.ts';

/** In bytes, for the list of questions and for it and the evidence together. The charts take up to 2 MB more. */
export const BUDGET = { list: 4e6, data: 10e6 };
const LONGEST_QUESTION = 1000;
const LONGEST_REASON = 1000;

function rounded(value: number | null | undefined): number | null {
  return value == null ? null : Number(value.toPrecision(6));
}

function listed(row: QuestionRow, { configs, comparisons }: Report, troubled: Map<string, Set<string>>): object {
  return {
    id: row.question,
    text: clip(row.text, LONGEST_QUESTION),
    cluster: row.cluster,
    outcome: row.outcome,
    ...listedAnswers(
      row,
      configs.map(({ name }) => name),
    ),
    forecasts: configs.map(({ name }) => {
      const forecast = forecastOf(row, name);
      if (!forecast) return null;
      const hidden = forecast.status === 'ok' && troubled.get(name)?.has(row.question);
      const reasons = Object.entries(forecast.reasons ?? {}).map(
        ([scorer, reason]) => `${scorer}: ${clip(reason, LONGEST_REASON)}`,
      );
      return [
        rounded(forecast.probability),
        rounded(scoreIn(forecast)),
        hidden ? 'problem' : forecast.status,
        ...reasons,
      ];
    }),
    parts: comparisons.map((contrast) => rounded(partOf(row, contrast))),
  };
}

function listWithin(rows: QuestionRow[], report: Report, budget: number): { questions: object[]; size: number } {
  const questions: object[] = [];
  const troubled = new Map(report.problems.map((run) => [run.config, new Set(run.questions)]));
  let size = 0;
  for (const row of rows) {
    const question = listed(row, report, troubled);
    size += Buffer.byteLength(JSON.stringify(question).replaceAll('<', '\\u003c'));
    if (size > budget) break;
    questions.push(question);
  }
  return { questions, size };
}

function whatWasCut(
  { rows }: Report,
  listedCount: number,
  evidence: PackedEvidence | null,
  view: string | null,
): Content {
  const [full, packed] = evidence ? [evidence.full, evidence.packs.length] : [listedCount, listedCount];
  const cuts = [
    packed > full &&
      `${counted(packed - full, 'question')} with queries, titles and links, but no model's messages and no document's text`,
    listedCount > packed && `${whole(listedCount - packed)} with forecasts only`,
    rows.length > listedCount && `${whole(rows.length - listedCount)} not listed`,
  ].filter(Boolean);
  if (cuts.length === 0) return null;
  const rest = view ? markup`<code>${view}</code> shows everything` : 'The CSV report lists them all';
  return markup`<p class="notice" id="cut">To keep this page under 15 MB, the questions that matter least were cut.
The ${whole(full)} that matter most have their transcripts; then come ${cuts.join('; ')}. Scores and charts cover every question. ${rest}.</p>`;
}

function controls({ comparisons, rows }: Report): Content {
  const options = (choices: Record<string, string | false>): Content =>
    Object.entries(choices).map(([value, text]) => text && markup`<option value="${value}">${text}</option>`);
  // A tiny but steady change has the smallest p, so among verdicts the size decides.
  const lead = ({ verdict, difference }: Report['comparisons'][number]): number =>
    verdict === 'better' || verdict === 'worse' ? Math.abs(difference ?? 0) : 0;
  const [clearest] = comparisons.toSorted((a, b) => lead(b) - lead(a) || (a.p ?? 1) - (b.p ?? 1));
  const binary = rows.some(({ kind }) => !kind);
  const paired = comparisons.length > 0;
  return markup`<div class="controls">
<label${comparisons.length < 2 && markup` hidden`}>Candidate <select id="candidate">${comparisons.map(({ candidate }) => markup`<option value="${candidate}"${candidate === clearest?.candidate && markup` selected`}>${candidate}</option>`)}</select></label>
<label>Search <input id="search" type="search" placeholder="Text, id or cluster"></label>
<label>Show <select id="filter">${options({
    all: 'All questions',
    better: paired && 'Candidate did better',
    worse: paired && 'Candidate did worse',
    opposite: paired && binary && 'Opposite sides of 0.5',
    trouble: 'Failures and abstentions',
    yes: binary && 'Resolved yes',
    no: binary && 'Resolved no',
    open: 'No outcome yet',
  })}</select></label>
<label>Order <select id="order">${options({ largest: 'Largest first', worse: paired && 'Worst first', better: paired && 'Best first', id: 'By id' })}</select></label>
</div>`;
}

/** `view` takes what `compare` does, and reads only stored runs. */
function viewCommand({ recording, configs, reproduce }: Report): string | null {
  if (!recording || !configs.every(({ run }) => run)) return null;
  const isCompare = reproduce?.startsWith(commandLine('compare'));
  return reproduce && isCompare ? reproduce.replace('compare', 'view') : commandLine('view', recording.path);
}

/** Where the page gets each question's evidence: packed into it from a reader, or from the server of that version. */
export type EvidenceSource = EvidenceReader | { served: string } | null;

/** The scatter plots and the frame of the list, with the data from which the page's script fills it. */
export function questionSection(
  report: Report,
  source: EvidenceSource,
  budget: typeof BUDGET,
): { body: Content[]; data: Record<string, unknown> } {
  const { configs, comparisons, recording } = report;
  const ordered = byImportance(report);
  const { questions, size } = listWithin(ordered, report, budget.list);
  const ids = ordered.slice(0, questions.length).map(({ question }) => question);
  const evidence = typeof source === 'function' ? packEvidence(ids, source, budget.data - size) : null;
  const view = viewCommand(report);
  const place = (name: string): number => configs.findIndex((config) => config.name === name);
  const absent = recording
    ? 'These runs are not stored, and this page was made from their JSON, so it has no transcripts.'
    : 'These forecasts were made elsewhere, so there are no searches to show.';
  return {
    body: [
      pairedPanels(report),
      whatWasCut(report, questions.length, evidence, view),
      controls(report),
      markup`<p class="notice" id="unknown" role="alert"></p><p class="caption" id="count" role="status"></p><div id="list"></div><button type="button" id="more" hidden>Show more</button>
<noscript><p class="notice">The list of questions needs JavaScript.</p></noscript>`,
    ],
    data: {
      study: {
        configs: configs.map(({ name }) => name),
        calibrated: configs.flatMap(({ name, calibration }) => (calibration ? name : [])),
        metric: metricFacts(report.metric).label,
        higherIsBetter: report.higherIsBetter,
        pairs: comparisons.map(({ baseline, candidate, verdict, difference }) => ({
          sides: [place(baseline), place(candidate)],
          invalid: verdict === 'invalid',
          difference,
        })),
        questions,
        full: evidence?.full ?? 0,
        unlisted: ordered.length - questions.length,
        served: source && 'served' in source ? source.served : null,
        show: source && recording && commandLine('show', recording.path),
        view,
        absent,
      },
      evidence: evidence?.packs ?? [],
    },
  };
}
