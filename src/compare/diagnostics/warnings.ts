import type { DebateConduct, Diagnostics, MemberAgreement, RationaleSupport } from './diagnostics.ts';

/** The share of replies above which giving way without evidence is called out. */
const PLIABLE = 0.25;

function aboutMembers({
  config,
  members,
  correlation,
  interval,
  effectiveMembers,
  assumed,
}: MemberAgreement): string[] {
  if (assumed === null || correlation === null || interval === null) return [];
  if (assumed >= interval[0] && assumed <= interval[1]) return [];
  return [
    `"${config}" aggregates as if its members' correlation were ${assumed}, but it is ${correlation.toFixed(2)}: ` +
      `its ${members} members are worth ${effectiveMembers?.toFixed(1)} independent ones.`,
  ];
}

function aboutDebate({ config, stage, debates, sameModel, replies, gaveWayWithoutEvidence }: DebateConduct): string[] {
  const where = `"${config}" (${stage})`;
  const oneModel =
    `In ${where}, one model argued both sides in ${sameModel} of ${debates} debates, ` +
    'so their agreement is no second opinion. Give one side another model.';
  const pliable = `In ${where}, a debater gave way without new evidence in ${gaveWayWithoutEvidence} of ${replies} replies.`;
  return [...(sameModel > 0 ? [oneModel] : []), ...(gaveWayWithoutEvidence > PLIABLE * replies ? [pliable] : [])];
}

function aboutSupport({ config, step, citedUrls, unservedUrls, unserved: [first] }: RationaleSupport): string[] {
  if (!first) return [];
  return [
    `In "${config}" (${step}), ${unservedUrls} of ${citedUrls} cited URLs were never served, ` +
      `such as ${first.url} for question "${first.question}".`,
  ];
}

export function warningsAbout({ members, debates, support }: Omit<Diagnostics, 'warnings'>): string[] {
  return [...members.flatMap(aboutMembers), ...debates.flatMap(aboutDebate), ...support.flatMap(aboutSupport)];
}
