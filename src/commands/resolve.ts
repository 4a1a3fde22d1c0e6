import { InputError } from '../domain/errors.ts';
import { sameJson } from '../domain/json.ts';
import { counted, firstFew } from '../domain/phrasing.ts';
import { askedId, KIND, type Resolution } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import { groupBy } from '../scoring/group-by.ts';
import { withRecording } from '../store/recording.ts';
import { readOutcomes } from '../tables/read-outcomes.ts';

export interface ResolveOptions {
  /** A blank outcome takes back what `resolve` said before. Otherwise it changes nothing. */
  withdraw?: boolean;
}

/** Adds or corrects outcomes, from a file or from rows of `{ question_id, outcome, note? }`. Earlier ones stay in the history. */
export async function resolve(
  recordingPath: string,
  outcomes: string | readonly unknown[],
  { withdraw = false }: ResolveOptions = {},
): Promise<Resolution> {
  return withRecording(recordingPath, 'write', async ({ questions }) => {
    const stored = questions.list();
    const table = await readOutcomes(outcomes, undefined, stored);
    const kinds = new Map(stored.map((question) => [question.id, question[KIND]]));
    const before = new Map(stored.map(({ id, outcome }) => [id, outcome ?? null]));
    const occasions = groupBy(stored, askedId);
    const asked = new Map(stored.map((question) => [question.id, askedId(question)]));
    // Every day's forecast of a question gets its outcome. Rows that name several of them must agree.
    const byAsked = groupBy(
      table.outcomes.filter(({ question }) => before.has(question)),
      ({ question }) => asked.get(question) as string,
    );
    const rows = [...byAsked].flatMap(([id, given]) => {
      const [row = given[0] as (typeof given)[number], ...others] = given.filter(({ outcome }) => outcome !== null);
      const odd = others.find(({ outcome }) => !sameJson(outcome, row.outcome));
      if (odd)
        throw new InputError(
          `${odd.place}: "${odd.question}" and "${row.question}" are one question, and have two outcomes. Make them agree.`,
        );
      return (occasions.get(id) ?? []).map((occasion) => ({ ...row, question: occasion.id }));
    });
    const unknown = table.outcomes.filter(({ question }) => !before.has(question));
    if (rows.length === 0 && unknown[0]) {
      const { place, question } = unknown[0];
      throw new InputError(
        `${place}: ${recordingPath} has no question "${question}", nor any other in the table. ${suggest(question, [...before.keys()])}`,
      );
    }

    const history = questions.outcomeHistory().filter(({ source }) => source === 'resolve');
    const resolved = new Map(history.map(({ question, outcome }) => [question, outcome]));
    const at = new Date().toISOString();
    for (const { question, outcome, note = null } of rows) {
      const isNews = !sameJson(outcome, resolved.get(question) ?? null) && (outcome !== null || withdraw);
      if (isNews) questions.addOutcome({ question, outcome, source: 'resolve', note, at });
    }

    const now = questions.read();
    const after = new Map(now.questions.map(({ id, outcome }) => [id, outcome ?? null]));
    const named = rows.filter(({ question }) => occasions.has(question));
    const changes = named
      .map(({ question, note = null }) => ({
        question,
        ...(kinds.get(question) && { kind: kinds.get(question) }),
        from: before.get(question) ?? null,
        to: after.get(question) ?? null,
        note,
      }))
      .filter(({ from, to }) => !sameJson(from, to));
    const ids = unknown.map(({ question }) => question);
    const skipped =
      ids.length > 0
        ? [`Skipped ${counted(ids.length, 'row')} whose question is not in the recording: ${firstFew(ids)}.`]
        : [];
    return {
      schemaVersion: 1,
      changes,
      unchanged: named.length - changes.length,
      unknown: ids,
      unresolved: now.questions.filter(({ id, outcome }) => outcome === undefined && occasions.has(id)).length,
      warnings: [...table.warnings, ...skipped, ...now.warnings],
    };
  });
}
