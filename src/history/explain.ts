import { counted, firstFew, series, whole } from '../domain/phrasing.ts';
import type { Run } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';
import { type Finding, OUTDATED } from './finding.ts';

function examples({ details, more }: Finding): string {
  const shown = details.map((text) => (/[.?!]$/.test(text) ? text : `${text}.`));
  if (more > 0) shown.push(`And ${whole(more)} more.`);
  return shown.map((example) => (shown.length > 1 ? `\n- ${example}` : ` ${example}`)).join('');
}

const problem =
  (heading: string) =>
  (found: Finding): string =>
    `${heading} (${counted(found.count, 'time')}).${examples(found)}`;

const listed = ({ questions }: Finding): string => `${counted(questions.length, 'question')} (${firstFew(questions)})`;

const REPLAY = 'Run `samefacts replay` to bring it up to date.';

/** `names` are the configurations that the finding is about. */
const WORDING: Record<Finding['code'], (found: Finding, run: Run, names: string) => string> = {
  unfinished: () => 'The run was not finished. Run the same command again to resume it.',
  'no-forecasts': () => 'The run has no forecasts.',
  miss: problem('Evidence was missing from the recording'),
  stale: problem('The run is stale: a model request is not in the recording'),
  'trial-not-stored': problem('The run is stale: --stored lacks a trial'),
  escape: problem('Traffic bypassed the recorder, or tried to'),
  starved: problem('The pipeline answered although every search or every model call had failed'),
  'guard-failed': problem('A guard broke, and refused what it could not judge'),
  diverged: problem('The recorded configuration did not do what it did while recording'),
  'shared-state': problem('The pipeline keeps state between trials'),
  'not-run': (found) => `${counted(found.count, 'trial')} did not run, to save the cost.${examples(found)}`,
  'provider-search': (found) =>
    problem(
      `The model's provider searched the live web${found.invalid ? ', which cannot be frozen' : ' (allowProviderSearch), so that evidence is not frozen'}`,
    )(found),
  'upstream-error': problem('A request failed and never succeeded'),
  unreadable: problem('A reply could not be read'),
  unobserved: problem('The pipeline did something that cannot be observed'),
  failed: (found, { forecasts }) =>
    `${whole(found.count)} of ${counted(forecasts.length, 'forecast')} failed.${examples(found)}` +
    (found.count < forecasts.length ? "\nFix them, or set the scenario's onFailure to half, worst or drop." : ''),
  shard: ({ details }) =>
    `The run covers only shard ${details[0]} of the questions. Merge the shards to score them all.`,
  sample: (found) => `A partial run, on ${listed(found)}. It replaces no whole run, and is never accepted.`,
  'earlier-code': (found) =>
    `Its forecasts of ${listed(found)} were made by earlier code. \`samefacts replay\` runs today's code on every day.`,
  'question-changed': (found) =>
    `The wording or fields of ${listed(found)} have changed since this run, so its forecasts may answer other questions. ` +
    'Run `samefacts replay`, or undo the change.',
  'fields-added': (found, _, names) =>
    `${listed(found)} gained fields that the trials of ${names} never saw. ${REPLAY}`,
  'questions-uncovered': (found, { study }, names) =>
    `No run of ${names} covers ${listed(found)}. To add them, run ${study.cumulative ? '`samefacts replay`' : '`samefacts record`, then `replay`'}.`,
  'settings-changed': ({ details }, _, names) =>
    `The run of ${names} differs from the scenario in ${series(details)}. ${REPLAY}`,
  'code-changed': (_, __, names) =>
    `The pipeline's code has changed since the trials of ${names} were made. Run \`samefacts replay\`, without --stored, to score it as it stands.`,
  'older-samples': (_, __, names) =>
    `The trials of ${names} have the model's samples from before the last --fresh. ${REPLAY}`,
  'topped-up': (found, _, names) =>
    `Another run has topped up ${listed(found)}, and the run of ${names} was not served that. ${REPLAY}`,
  'evidence-added': (found, _, names) =>
    `The pools of ${listed(found)} have grown since the run of ${names}. ${REPLAY}`,
};

const isOutdated = ({ code }: Finding): boolean => OUTDATED.some((outdated) => outdated === code);

/** The sentences that stand with a run: why it is invalid, and its own warnings. */
export function explain(run: Run, findings: readonly Finding[]): { reasons: string[]; warnings: string[] } {
  const words = (found: Finding): string => WORDING[found.code](found, run, `"${run.config}"`);
  return {
    reasons: findings.filter(({ invalid }) => invalid).map(words),
    warnings: findings.filter((found) => !found.invalid && !isOutdated(found)).map(words),
  };
}

/** One edit outdates many runs at once, so each such finding is told once, with the runs that have it. */
export function explainOutdated(assessed: readonly { run: Run; findings: readonly Finding[] }[]): string[] {
  const all = assessed.flatMap(({ run, findings }) => findings.filter(isOutdated).map((found) => ({ run, found })));
  return [...groupBy(all, ({ found }) => JSON.stringify(found)).values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const names = firstFew([first, ...others].map(({ run }) => `"${run.config}"`));
    return WORDING[first.found.code](first.found, first.run, names);
  });
}
