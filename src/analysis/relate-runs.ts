import { sameAnswer } from '../domain/answer.ts';
import { counted, firstFew, series } from '../domain/phrasing.ts';
import type { Citation, Forecast, Run } from '../domain/run.ts';
import { DAY } from '../domain/time.ts';
import type { Present } from '../history/assess.ts';
import { changedFactors } from '../history/changed-factors.ts';
import { evidenceGap } from '../history/evidence-gap.ts';
import { answering, memberTrials } from '../history/member-trials.ts';
import type { Searches } from '../history/searches.ts';
import { modelsUsed } from './run-usage.ts';
import type { Relation } from './side.ts';
import { unreachedFactors } from './unreached-factors.ts';

const FAR_APART_DAYS = 7;

const CITED: Record<keyof Citation, string> = {
  evidenceDigest: 'saw different evidence for',
  questionHash: 'were given different wordings or fields of',
};

/** The questions that both runs forecast but did not see alike. */
export function seenDifferently(from: Run, to: Run, part: keyof Citation): string[] {
  return [...from.citations]
    .filter(([id, cited]) => (to.citations.get(id) ?? cited)[part] !== cited[part])
    .map(([id]) => id);
}

export function differingCitations(from: Run, to: Run): string[] {
  return (Object.keys(CITED) as (keyof Citation)[]).flatMap((part) => {
    const ids = seenDifferently(from, to, part);
    if (ids.length === 0) return [];
    return `${from.config} and ${to.config} ${CITED[part]} ${counted(ids.length, 'question')} (${firstFew(ids)}). Replay both, so that they see the same.`;
  });
}

function modelDrift(from: Run, to: Run): string[] {
  const aliases = modelsUsed(from, to)
    .filter(({ answeredAs }) => answeredAs.length > 1)
    .map(
      ({ model, answeredAs }) =>
        `"${model}" answered as more than one model: ${series(answeredAs)}. Name a fixed version, or sample again with replay --fresh.`,
    );
  const [before = [], after = []] = [from, to].map((run) =>
    modelsUsed(run).flatMap(({ firstAt, lastAt }) => [Date.parse(firstAt), Date.parse(lastAt)]),
  );
  if (before.length === 0 || after.length === 0) return aliases;
  const days = Math.max(...[Math.min, Math.max].map((end) => Math.abs(end(...before) - end(...after)))) / DAY;
  if (!(days > FAR_APART_DAYS)) return aliases;
  return [
    ...aliases,
    `The model calls of ${from.config} and ${to.config} are up to ${Math.round(days)} days apart, and a hosted model can change in that time. replay --fresh samples both again.`,
  ];
}

/** What differs between the runs' draws from the model, and is no factor of a configuration. */
function unevenSamples(from: Run, to: Run): string[] {
  const bothAskModels = modelsUsed(from).length > 0 && modelsUsed(to).length > 0;
  return [
    bothAskModels &&
      from.generation !== to.generation &&
      `Only one of ${from.config} and ${to.config} was sampled again by --fresh, so sampling noise is part of their difference. Replay both.`,
    from.repeats !== to.repeats &&
      `${from.config} has ${counted(from.repeats, 'repeat')} and ${to.config} has ${to.repeats}, so sampling noise is part of their difference. Replay both.`,
  ].filter((warning) => warning !== false);
}

function unexplainedChange(from: Run, to: Run): string[] {
  const before = new Map(from.forecasts.map(({ question, repeat, answer }) => [`${repeat} ${question}`, answer]));
  const differs = to.forecasts.some(
    ({ question, repeat, answer }) => !sameAnswer(before.get(`${repeat} ${question}`) ?? answer, answer),
  );
  if (!differs || from.generation !== to.generation) return [];
  return [
    `No recorded factor differs between ${from.config} and ${to.config}, yet their forecasts do. Look for a value that a function reads from outside itself.`,
  ];
}

/** Whether the same answers were aggregated differently, as when a rule's text is the same and its constants are not. */
function rulesDiffer(from: Run, to: Run): boolean {
  if (from.factors.aggregation.rule !== 'function') return false;
  const aggregates = (run: Run): [string, unknown][] => {
    const membersOf = memberTrials(run);
    const answers = (forecast: Forecast): unknown =>
      answering(membersOf(forecast)).map(({ member, answer, confidence }) => [member, answer, confidence]);
    return run.forecasts.map((forecast) => [JSON.stringify(answers(forecast)), forecast.aggregate]);
  };
  const before = new Map(aggregates(from));
  return aggregates(to).some(
    ([answers, aggregate]) => before.has(answers) && !sameAnswer(before.get(answers), aggregate),
  );
}

export function neverReached(factor: string, from: Run, to: Run): string {
  return `The changed ${factor} never reached the pipeline: it altered no request and no result between ${from.config} and ${to.config}. Make the pipeline use config.${factor}.`;
}

/** What changed between two runs, and whether the difference between them means anything. */
export function relateRuns(
  from: Run,
  to: Run,
  { recording, questions = [] }: Partial<Present> = {},
  searches?: Searches,
): Relation {
  const differing = new Set<string>(changedFactors(from.factors, to.factors));
  if (rulesDiffer(from, to)) differing.add('aggregation');
  if (from.study.leakage !== to.study.leakage) differing.add('evidence');
  if (from.code !== to.code) differing.add('code');
  const changed = [...differing];
  const unreached = unreachedFactors(from, to);
  return {
    changed,
    evidence: recording && evidenceGap(recording, from, to, questions, searches),
    reasons: [
      ...differingCitations(from, to),
      ...unreached.filter((factor) => factor !== 'params').map((factor) => neverReached(factor, from, to)),
    ],
    warnings: [
      ...(unreached.includes('params')
        ? [
            `The changed params altered no request and no result of ${to.config}. Check that the pipeline uses config.params.`,
          ]
        : []),
      ...(changed.includes('code') && (from.versionOf ?? from.config) !== to.versionOf
        ? [
            `The pipeline's code changed between the runs of ${from.config} and ${to.config}, and may be what differs. Replay both to rule it out.`,
          ]
        : []),
      ...(changed.length === 0 ? unexplainedChange(from, to) : []),
      ...unevenSamples(from, to),
      ...modelDrift(from, to),
    ],
  };
}
