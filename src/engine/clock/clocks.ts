import type { Question } from '../../domain/question.ts';
import { HOUR } from '../../domain/time.ts';
import type { TrialClock } from '../../traffic/trial-context.ts';
import type { Session } from '../session.ts';
import { patchDate } from './patch-date.ts';
import { RunningClock } from './running-clock.ts';

/** Another date and another hour, in every time zone. */
const TOMORROW_MS = 25 * HOUR;

/** Sets something up for the first of its users, and undoes it after the last: commands may run side by side. */
function whileUsed(setUp: () => () => void): () => () => void {
  let users = 0;
  let undo: () => void;
  return () => {
    if (users++ === 0) undo = setUp();
    return () => --users === 0 && undo();
  };
}

const useTrialDates = whileUsed(patchDate);
const useUtc = whileUsed(() => {
  const zone = process.env.TZ;
  process.env.TZ = 'UTC';
  return () => {
    if (zone === undefined) delete process.env.TZ;
    else process.env.TZ = zone;
  };
});

/** Gives each trial of a command the clock that its scenario asks for. */
export class Clocks {
  readonly #session: Session;
  readonly #records: boolean;
  readonly #triesTomorrow: boolean;

  /** With `triesTomorrow`, a real clock shows tomorrow's date, to find out whether the pipeline depends on it. */
  constructor(session: Session, { records = false, triesTomorrow = false }) {
    this.#session = session;
    this.#records = records;
    this.#triesTomorrow = triesTomorrow;
  }

  /** Returns its undo. */
  install(): () => void {
    if (this.#session.scenario.settings.clock === 'real') return this.#triesTomorrow ? useTrialDates() : () => {};
    const undos = [useTrialDates(), useUtc()];
    return () => {
      for (const undo of undos) undo();
    };
  }

  forTrial(question: Question): TrialClock | undefined {
    const { clock } = this.#session.scenario.settings;
    if (clock === 'real')
      return this.#triesTomorrow ? new RunningClock(Date.now() + TOMORROW_MS, Date.now()) : undefined;
    const asOf = clock === 'asOf' ? question.asOf : undefined;
    return new RunningClock(Date.parse(asOf ?? this.#recordedAt(question)));
  }

  #recordedAt({ id }: Question): string {
    const { clocks } = this.#session.recording;
    return (this.#records ? clocks.start(id) : clocks.get(id)) ?? new Date().toISOString();
  }
}
