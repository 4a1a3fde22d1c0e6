import { sameJson } from '../../domain/json.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { OutcomeEntry, QuestionRow } from '../questions.ts';
import type { Recording } from '../recording.ts';
import { conflict } from './conflict.ts';

const ALL = 'SELECT * FROM questions ORDER BY position, id';

/** When each question was last tried. */
function lastTried({ sql }: Recording): Map<string, string> {
  const query = 'SELECT question, max(started_at) FROM trials GROUP BY question';
  return new Map(sql.statement(query).raw().all() as [string, string][]);
}

function differingField(ours: QuestionRow, theirs: QuestionRow): string | undefined {
  const [a, b] = [JSON.parse(ours.fields), JSON.parse(theirs.fields)];
  return Object.keys({ ...a, ...b }).find((name) => !sameJson(a[name], b[name]));
}

/** `contested` is given between branches: those questions stay as they are, and any other takes the wording that was tried last. */
export function mergeQuestions(from: Recording, to: Recording, contested?: ReadonlySet<string>): void {
  const known = new Map(to.sql.rows<QuestionRow>(ALL).map((row) => [row.id, row]));
  const [triedHere, triedThere] = [lastTried(to), lastTried(from)];
  let position = known.size;
  for (const theirs of from.sql.rows<QuestionRow>(ALL)) {
    const ours = known.get(theirs.id);
    if (!ours) {
      to.sql.put('questions', { ...theirs, position: position++ });
      continue;
    }
    if (contested) {
      const isLater = (triedThere.get(ours.id) ?? '') > (triedHere.get(ours.id) ?? '');
      if (isLater && !contested.has(ours.id)) to.sql.put('questions', { ...theirs, position: ours.position });
      continue;
    }
    const name = `question ${JSON.stringify(theirs.id)}`;
    const field = differingField(ours, theirs);
    if (field !== undefined) {
      throw conflict(
        from.path,
        `${name} differs in "${field}"`,
        'Run every shard on the same questions, and merge into a new file.',
      );
    }
    // Every shard lists every question, but only the one that ran it has given it an `asOf` that a pipeline saw.
    if (ours.recorded_as_of === theirs.recorded_as_of || !triedThere.has(theirs.id)) continue;
    if (triedHere.has(theirs.id) && JSON.parse(ours.fields).asOf === undefined) {
      const times = `${theirs.recorded_as_of} there and ${ours.recorded_as_of} before`;
      throw conflict(
        from.path,
        `${name} was run twice, as of ${times}`,
        'Leave one of them out, or give the question an asOf.',
      );
    }
    to.sql.put('questions', { ...ours, recorded_as_of: theirs.recorded_as_of });
  }
}

/** A history that carries another further is appended to it. Two that part ways must end on the same outcome. */
export function mergeOutcomes(from: Recording, to: Recording): void {
  const histories = (recording: Recording): Map<string, OutcomeEntry[]> =>
    groupBy(recording.questions.outcomeHistory(), ({ source, question }) => `${source} ${question}`);
  const known = histories(to);
  for (const [key, theirs] of histories(from)) {
    const ours = known.get(key) ?? [];
    const shared = Math.min(ours.length, theirs.length);
    if (theirs.slice(0, shared).every(({ outcome }, at) => sameJson(outcome, ours[at]?.outcome))) {
      for (const [index, entry] of theirs.entries()) {
        const twin = ours[index];
        if (!twin) to.questions.addOutcome(entry);
        // Every shard lists every outcome. A later shard's time would say that it came after the question's searches.
        else if (entry.at < twin.at) to.questions.putOutcome({ ...twin, at: entry.at });
      }
    } else if (!sameJson(ours.at(-1)?.outcome, theirs.at(-1)?.outcome)) {
      const what = `it gives question ${JSON.stringify(theirs[0]?.question)} another outcome`;
      throw conflict(from.path, what, 'Correct the wrong one first.');
    }
  }
}
