import { isRecord } from '../../domain/json.ts';
import { counted } from '../../domain/phrasing.ts';
import type { Published } from '../table.ts';

type Entry = Record<string, unknown>;

/** What a forecaster sees. The rest, such as the community's forecast, was fetched after the fact. */
const SHOWN = ['description', 'resolution_criteria', 'fine_print', 'unit', 'open_time', 'scheduled_close_time'];

function questionsOf(post: Entry): Entry[] {
  const group = isRecord(post.group_of_questions) ? post.group_of_questions : {};
  const questions = Array.isArray(group.questions) ? group.questions : [post.question];
  return questions.filter(isRecord).filter(({ type }) => typeof type === 'string');
}

function rangeOf({
  type,
  scaling,
  open_lower_bound,
  open_upper_bound,
  inbound_outcome_count,
}: Entry): Entry | undefined {
  if (!isRecord(scaling) || typeof scaling.range_min !== 'number' || typeof scaling.range_max !== 'number')
    return undefined;
  const { range_min: min, range_max: max, zero_point: zeroPoint = null } = scaling;
  const ends = { openBelow: open_lower_bound, openAbove: open_upper_bound };
  if (type === 'date') {
    const dateOf = (seconds: unknown): unknown =>
      typeof seconds === 'number' ? new Date(seconds * 1000).toJSON() : null;
    return { min: dateOf(min), max: dateOf(max), zeroPoint: dateOf(zeroPoint), ...ends };
  }
  if (type !== 'discrete') return { min, max, zeroPoint, ...ends };
  // Its range reaches half a step past the first and last values.
  const step = (max - min) / Number(inbound_outcome_count ?? scaling.inbound_outcome_count);
  const tidy = (value: number): number => Number(value.toPrecision(12));
  return { min: tidy(min + step / 2), max: tidy(max - step / 2), step: tidy(step), ...ends };
}

function rowOf(question: Entry, post: Entry): Entry {
  const group = isRecord(post.group_of_questions) ? post.group_of_questions : undefined;
  const title = String(question.title || post.title);
  const label = String(question.label ?? '');
  const shown = SHOWN.map((name) => [name, question[name] || group?.[name]]);
  const fields = [...shown, ['options', question.options], ['range', rangeOf(question)]];
  return {
    id: question.id,
    text: title.includes(label) ? title : `${title} (${label})`,
    kind: question.type,
    ...Object.fromEntries(fields.filter(([, value]) => value)),
    post_id: post.id,
    resolvesAt: question.scheduled_resolve_time,
    cluster: group && post.id,
    outcome: question.resolution,
  };
}

/** Posts as the API gives them: one, a list, or a page with `results`. A group's questions share a cluster. */
export const metaculusPosts: Published = (file) => {
  const posts = [isRecord(file) && Array.isArray(file.results) ? file.results : file].flat().filter(isRecord);
  if (!posts.some((post) => questionsOf(post).some((question) => 'scheduled_close_time' in question))) return undefined;
  const others = posts.filter((post) => questionsOf(post).length === 0).length;
  return {
    rows: posts.flatMap((post) => questionsOf(post).map((question) => rowOf(question, post))),
    warnings: others > 0 ? [`left out, as conditional pairs or notebooks: ${counted(others, 'post')}.`] : [],
  };
};
