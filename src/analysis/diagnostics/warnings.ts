import { series, whole } from '../../domain/phrasing.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { DebateConduct, Diagnostics, MemberAgreement, RationaleSupport } from './diagnostics.ts';

/** The share of replies above which giving way without evidence is called out. */
const PLIABLE = 0.25;

function aboutMembers({ members, correlation, interval, effectiveMembers, assumed }: MemberAgreement): string[] {
  if (assumed === null || correlation === null || interval === null) return [];
  if (assumed >= interval[0] && assumed <= interval[1]) return [];
  return [
    `the aggregation assumes that the members' correlation is ${assumed}, but it is ${correlation.toFixed(2)}: ` +
      `the ${members} members are worth ${effectiveMembers?.toFixed(1)} independent ones.`,
  ];
}

function aboutDebate({ debates, sameModel, replies, gaveWayWithoutEvidence: caved }: DebateConduct): string[] {
  const oneModel =
    `one model argued both sides in ${whole(sameModel)} of ${whole(debates)} debates, ` +
    'so their agreement is no second opinion. Give one side another model.';
  const pliable = `a debater gave way without new evidence in ${whole(caved)} of ${whole(replies)} replies.`;
  return [...(sameModel > 0 ? [oneModel] : []), ...(caved > PLIABLE * replies ? [pliable] : [])];
}

function aboutSupport({ step, citedUrls, unservedUrls, unserved: [first] }: RationaleSupport): string[] {
  if (!first) return [];
  return [
    `${whole(unservedUrls)} of ${whole(citedUrls)} URLs cited by the ${step} were never served, ` +
      `such as ${first.url} for question "${first.question}".`,
  ];
}

/** Configurations that share their trials share their faults, so each is told once. */
function told<Row extends { config: string }>(rows: Row[], about: (row: Row) => string[]): string[] {
  const faults = rows.flatMap((row) => about(row).map((fault) => ({ fault, config: `"${row.config}"` })));
  return [...groupBy(faults, ({ fault }) => fault)].map(
    ([fault, alike]) => `In ${series([...new Set(alike.map(({ config }) => config))])}, ${fault}`,
  );
}

export function warningsAbout({ members, debates, support }: Omit<Diagnostics, 'warnings'>): string[] {
  return [...told(members, aboutMembers), ...told(debates, aboutDebate), ...told(support, aboutSupport)];
}
