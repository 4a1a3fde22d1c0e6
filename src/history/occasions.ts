// In a cumulative study a question that is forecast again on a later day is stored again, with evidence of its own.

import { InputError } from '../domain/errors.ts';
import { counted, firstFew } from '../domain/phrasing.ts';
import { askedId, type Question } from '../domain/question.ts';
import { isSample } from '../domain/run.ts';
import { dayOf } from '../domain/time.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { CompletedQuestions } from '../store/questions.ts';
import type { Recording } from '../store/recording.ts';

export function occasionOn(occasions: readonly Question[], time: string): Question | undefined {
  return occasions.find(({ asOf }) => dayOf(asOf) === dayOf(time));
}

/** The first occasion keeps the question's id. All share a cluster, since they share an outcome. */
export function newOccasion(asked: Question, earlier: readonly Question[]): Question {
  const cluster = earlier[0]?.cluster ?? asked.cluster ?? asked.id;
  if (earlier.length === 0) return { ...asked, cluster };
  return { ...asked, id: `${asked.id}@${dayOf(asked.asOf)}`, occasionOf: asked.id, cluster };
}

/** What a later listing may correct. The wording and fields stay as they were when it was forecast. */
function corrected(occasion: Question, listed: Question): Question {
  const { outcome, cluster = occasion.cluster ?? listed.id, resolvesAt = occasion.resolvesAt } = listed;
  return { ...occasion, outcome, cluster, ...(resolvesAt !== undefined && { resolvesAt }) };
}

/** Stored occasions, with what the scenario's list now says of them. */
function withListing(
  recording: Recording,
  stored: readonly Question[],
  listed: readonly Question[],
): CompletedQuestions {
  const byId = new Map(listed.map((question) => [question.id, question]));
  const corrections: Question[] = [];
  const all = stored.map((occasion) => {
    const listing = byId.get(askedId(occasion));
    if (!listing) return occasion;
    corrections.push(corrected(occasion, listing));
    return corrections.at(-1) as Question;
  });
  if (recording.writable) recording.questions.put(corrections);
  return recording.questions.complete(all);
}

function leftOut(ids: readonly string[], why: string): string[] {
  return ids.length > 0
    ? [`Left out of every configuration, ${why}: ${counted(ids.length, 'question')} (${firstFew(ids)}).`]
    : [];
}

/** Every occasion that has been forecast from evidence. A day that was missed cannot be made up for. */
export function occasionsSoFar(recording: Recording, listed: readonly Question[] = []): CompletedQuestions {
  const { questions, warnings } = withListing(recording, recording.questions.asGiven(), listed);
  const [cited, lost] = [recording.runs.citedQuestions(), recording.runs.lostToOutages()];
  const known = new Set(questions.map(askedId));
  const unrecorded = [...listed.filter(({ id }) => !known.has(id)), ...questions.filter(({ id }) => !cited.has(id))];
  const ids = unrecorded.map(({ id }) => id);
  return {
    questions: questions.filter(({ id }) => cited.has(id) && !lost.has(id)),
    warnings: [
      ...warnings,
      ...leftOut(ids, 'as `samefacts record` has not finished them'),
      ...leftOut(
        [...lost].filter((id) => cited.has(id)),
        'as every search failed on their day',
      ),
    ],
  };
}

/**
 * Stores and returns the occasions that `record` is to run: the listed questions that are new, or open on a new day, and
 * those of the list's last day, so that running it again gives the same forecasts. A question's day is its `asOf`, or today.
 */
export function todaysOccasions(recording: Recording, listed: readonly Question[]): CompletedQuestions {
  const now = new Date().toISOString();
  const given = recording.questions.asGiven(listed.map(({ id }) => id));
  const { questions: stored, warnings } = withListing(recording, given, listed);
  const [byAsked, cited] = [groupBy(stored, askedId), recording.runs.citedQuestions()];
  const lastDay = listed
    .map(({ asOf = now }) => dayOf(asOf))
    .sort()
    .at(-1);
  const fresh: Question[] = [];
  const done: Question[] = [];
  for (const question of listed) {
    const { asOf = now } = question;
    const earlier = byAsked.get(question.id) ?? [];
    const same = occasionOn(earlier, asOf);
    if (earlier[0]?.outcome !== undefined && (!same || cited.has(same.id))) continue;
    if (same && cited.has(same.id)) {
      if (same.text !== question.text)
        warnings.push(`Question "${question.id}" keeps the text that was forecast on ${dayOf(asOf)}.`);
      done.push(same);
      continue;
    }
    // An interrupted occasion keeps its time, so that its requests are the same ones again.
    const before = same ? earlier.slice(0, earlier.indexOf(same)) : earlier;
    const occasion = newOccasion({ ...question, asOf: same?.asOf ?? asOf }, before);
    if (!same && recording.questions.has(occasion.id))
      throw new InputError(`The id "${occasion.id}" is taken, as a later day's forecast is named id@day. Use another.`);
    fresh.push(occasion);
  }
  // One list's times may lie on both sides of midnight.
  const lastRun = recording.runs.finished().findLast((run) => run.command === 'record' && !isSample(run));
  const isRerun = ({ id }: Question): boolean =>
    fresh.length === 0 && !!lastRun && recording.runs.cites(lastRun.id, id);
  const again = done.filter((occasion) => dayOf(occasion.asOf) === lastDay || isRerun(occasion));
  recording.questions.put(fresh);
  return { questions: [...again, ...recording.questions.complete(fresh).questions], warnings };
}
