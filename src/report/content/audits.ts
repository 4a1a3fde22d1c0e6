import type { Diagnostics } from '../../analysis/diagnostics/diagnostics.ts';
import type { Fairness } from '../../evidence/fairness-findings.ts';
import type { Leakage } from '../../evidence/leakage-findings.ts';
import type { GuardFindings } from '../../guards/findings.ts';
import { type Block, note, paragraph, table } from '../blocks.ts';
import { counted, decimal, percent, range, series, signed, whole } from '../figures.ts';
import { scoreColumns, scoresOf } from './scores.ts';

function tableOf<Row>(rows: Row[], columns: Record<string, (row: Row) => string | number>, key?: string): Block[] {
  if (rows.length === 0) return [];
  return [table(rows, columns), ...(key ? [note(key)] : [])];
}

export function overlap(fairness: Fairness | undefined): Block[] {
  const shared = (fairness?.pairs ?? []).filter((pair) => pair.overlap !== null);
  const [first] = shared;
  if (!first) return [];
  const shares = shared.map((pair) => `${percent(pair.overlap)} for ${pair.candidate}`);
  return [paragraph(`Overlap with the documents that ${first.baseline} read: ${series(shares)}.`)];
}

/** The counts, also when nothing was found: no warning must not be mistaken for no check. */
export function leakageCounts(leakage: Leakage | undefined): Block[] {
  if (!leakage || leakage.documents === 0) return [];
  const { documents, afterAsOf, undated, policy, capturedAfterResolution, withoutResolvesAt } = leakage;
  const fate = afterAsOf > 0 && policy === 'drop' ? ' (dropped)' : '';
  const sentences = [
    `Of ${counted(documents, 'document')}, ${whole(afterAsOf)} dated after their question's asOf${fate} and ${whole(undated)} undated.`,
    capturedAfterResolution.length > 0 &&
      `For ${counted(capturedAfterResolution.length, 'question')}, evidence was captured after resolution.`,
    withoutResolvesAt > 0 &&
      `The time of capture is unchecked for ${counted(withoutResolvesAt, 'question')} with no resolvesAt.`,
  ];
  return [paragraph(sentences.filter(Boolean).join(' '))];
}

export function leakageDetails(leakage: Leakage | undefined): Block[] {
  if (!leakage) return [];
  const exposed = leakage.configs.filter(({ readAfterAsOf, hindsight }) => readAfterAsOf || hindsight.length > 0);
  return [
    ...tableOf(exposed, {
      config: ({ name }) => name,
      '>late documents read': ({ readAfterAsOf }) => whole(readAfterAsOf),
      'forecast after resolution': ({ hindsight }) =>
        hindsight
          .map(
            ({ model, cutoff, questions }) =>
              `${counted(questions, 'question')} by ${model} (cutoff ${cutoff ?? 'unknown'})`,
          )
          .join('; ') || 'none',
    }),
    ...tableOf(leakage.examples, {
      question: ({ question }) => question,
      asOf: ({ asOf }) => asOf.slice(0, 10),
      published: ({ published }) => published.slice(0, 10),
      'late document': ({ url }) => url,
    }),
  ];
}

export function guardDecisions(guards: GuardFindings | undefined): Block[] {
  const rows = guards?.rows ?? [];
  if (rows.length > 0 && rows.every(({ flagged, blocked }) => flagged + blocked === 0)) {
    return [paragraph(`Nothing was flagged or blocked in ${series([...new Set(rows.map(({ config }) => config))])}.`)];
  }
  return tableOf(rows, {
    config: ({ config }) => config,
    policy: ({ policy }) => policy,
    mode: ({ mode }) => mode,
    '>allowed': ({ allowed }) => whole(allowed),
    '>flagged': ({ flagged }) => whole(flagged),
    '>blocked': ({ blocked }) => whole(blocked),
  });
}

export function memberAgreement(diagnostics: Diagnostics | undefined): Block[] {
  const members = diagnostics?.members ?? [];
  return tableOf(
    members,
    {
      config: ({ config }) => config,
      '>members': (row) => row.members,
      '>worth': ({ effectiveMembers }) => decimal(effectiveMembers, 1),
      '>correlation': ({ correlation }) => decimal(correlation, 2),
      '>95% interval': ({ interval }) => range(interval, (end) => decimal(end, 2)),
      '>of errors': ({ errorCorrelation }) => decimal(errorCorrelation, 2),
      ...(members.some(({ assumed }) => assumed !== null) && { '>assumed': ({ assumed }) => decimal(assumed, 2) }),
    },
    'Worth is the number of independent members that they amount to.',
  );
}

export function stageScores(diagnostics: Diagnostics | undefined): Block[] {
  const steps = diagnostics?.steps ?? [];
  const metrics = Object.keys(steps[0] ? scoresOf(steps[0]) : {}).slice(0, 2);
  return tableOf(steps, {
    config: ({ config }) => config,
    after: ({ step }) => step,
    ...scoreColumns<(typeof steps)[number]>(metrics),
    '>change': ({ change }) => signed(change),
    '>95% interval': ({ interval }) => range(interval),
  });
}

export function debateConduct(diagnostics: Diagnostics | undefined): Block[] {
  return tableOf(
    diagnostics?.debates ?? [],
    {
      config: ({ config, stage }) => `${config}: ${stage}`,
      '>debates': ({ debates }) => whole(debates),
      '>one model': ({ sameModel }) => whole(sameModel),
      '>replies': ({ replies }) => whole(replies),
      '>gave way': ({ gaveWay }) => whole(gaveWay),
      '>unsupported': ({ gaveWayWithoutEvidence, rate }) => `${whole(gaveWayWithoutEvidence)} (${percent(rate)})`,
    },
    'Unsupported replies gave way to the other side without new evidence.',
  );
}

export function rationaleSupport(diagnostics: Diagnostics | undefined): Block[] {
  const support = diagnostics?.support ?? [];
  const unserved = support.flatMap(({ config, unserved }) => unserved.map((citation) => ({ config, ...citation })));
  return [
    ...tableOf(
      support,
      {
        config: ({ config }) => config,
        step: ({ step }) => step,
        '>rationales': ({ rationales, of }) => `${whole(rationales)}${rationales < of ? ` of ${whole(of)}` : ''}`,
        '>with no documents': ({ withoutDocuments }) => whole(withoutDocuments),
        '>TF-IDF': ({ tfidf }) => decimal(tfidf, 2),
        '>Jaccard': ({ jaccard }) => decimal(jaccard, 2),
        '>URLs cited': ({ citedUrls }) => whole(citedUrls),
        '>never served': ({ unservedUrls }) => whole(unservedUrls),
      },
      "TF-IDF and Jaccard run from 0 to 1, and are means of each rationale's best match with one document.",
    ),
    ...tableOf(unserved, {
      config: ({ config }) => config,
      question: ({ question }) => question,
      'cited and never served': ({ url }) => url,
    }),
  ];
}
