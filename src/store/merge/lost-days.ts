// A day of a cumulative study cannot be recorded again, so a branch's day gives way only to the same one.

import { firstFew } from '../../domain/phrasing.ts';
import { dayOf } from '../../domain/time.ts';
import type { Recording } from '../recording.ts';
import { conflict } from './conflict.ts';

function refuse(from: Recording, isLost: (question: string) => boolean): void {
  if (!from.runs.finished().some(({ study }) => study.cumulative)) return;
  const lost = [...from.runs.citedQuestions()].filter(isLost);
  if (lost.length === 0) return;
  throw conflict(
    from.path,
    `both recorded days of a cumulative study, and its forecasts of ${firstFew(lost)} would be lost`,
    'Keep both files, and record such a study on one branch.',
  );
}

/** A question's first occasion keeps its id, so two first days cannot both stay. */
export function refuseOtherDays(from: Recording, to: Recording): void {
  const held = to.runs.citedQuestions();
  const dayIn = ({ questions }: Recording, id: string): string => dayOf(questions.asGiven([id])[0]?.asOf);
  refuse(from, (id) => held.has(id) && dayIn(to, id) !== dayIn(from, id));
}

/** Once merged: a run that gave way may have had questions of its own. */
export function refuseDroppedDays(from: Recording, merged: Recording): void {
  const held = merged.runs.citedQuestions();
  refuse(from, (id) => !held.has(id));
}
