// What the test knows of a study's history, kept from what it did and never read back from the recording.
import { expect } from 'vitest';
import { questionsOf, UNEDITED } from '../../support/editable-study.ts';

export const CONFIGS = ['base', 'other'];

/** One configuration's probabilities in a report, by question. Null where it is invalid. */
export function forecastsIn({ configs, rows }, name) {
  if (!configs.find((config) => config.name === name).valid) return null;
  const entries = rows.flatMap(({ question, forecasts }) =>
    forecasts.filter(({ config }) => config === name).map(({ probability }) => [question, probability]),
  );
  return Object.fromEntries(entries);
}

/** The model's answers and the rule's pull are binary fractions, so this undoes the rule exactly. */
function membersMean({ config, files, forecasts }, id) {
  return 0.5 + (forecasts[id] - 0.5) / (config === 'base' ? files.pull : 1);
}

export class ExpectedHistory {
  files = UNEDITED;
  /** The files as they were before each edit that is not yet undone. */
  undos = [];
  generation = 0;
  /** Outcomes given by `resolve`, by question. */
  resolved = {};
  runs = [];
  /** The accepted forecasts, by configuration. */
  accepted = {};
  /** What a fresh offline replay gave after the last step, by configuration. */
  behaviour = {};
  #search;

  constructor(search) {
    this.#search = search;
  }

  get ids() {
    return questionsOf(this.files).map(({ id }) => id);
  }

  latest(config) {
    return this.runs.findLast((run) => run.config === config);
  }

  brierOf(forecasts) {
    const losses = questionsOf(this.files)
      .filter(({ id }) => id in forecasts)
      .map(({ id, outcome }) => (forecasts[id] - (this.resolved[id] ?? outcome)) ** 2);
    return losses.reduce((sum, loss) => sum + loss) / losses.length;
  }

  /** Only `record` reaches the search server, so its log is the evidence. */
  #evidence() {
    const asked = this.#search.requests.map(({ url, json }) => json?.query ?? url.pathname);
    return Object.fromEntries(this.ids.map((id) => [id, asked.filter((text) => text.includes(id)).length]));
  }

  /** Notes a run made now. `forecasts` is null for an invalid one. */
  add(config, forecasts, { evidence: mode = 'pool', shard, stored } = {}) {
    const run = { config, forecasts, mode, shard, files: this.files };
    const now = { files: this.files, generation: this.generation, evidence: this.#evidence() };
    run.origins = stored && forecasts ? this.#originsOf(run) : [now];
    this.runs.push(run);
    if (forecasts && mode === 'pool' && !shard) this.accepted[config] ??= forecasts;
  }

  /** The circumstances in which the trials of a stored run may have been executed. */
  #originsOf(stored) {
    const isSource = (run) =>
      run.config === stored.config &&
      run.forecasts &&
      this.ids.every((id) => membersMean(run, id) === membersMean(stored, id));
    const origins = this.runs.filter(isSource).flatMap((run) => run.origins);
    expect(origins, 'the trials of a stored run are those of an earlier one').not.toEqual([]);
    return origins;
  }

  /** The code of each finding that is true of a configuration's latest run. */
  causes(config) {
    const { files: then, mode, shard, origins } = this.latest(config);
    const now = this.files;
    const evidence = this.#evidence();
    const isTrue = {
      'question-changed': then.negated !== now.negated,
      'settings-changed':
        mode !== 'pool' || (config === 'base' && (then.prompt !== now.prompt || then.pull !== now.pull)),
      'code-changed': origins.some(
        ({ files }) => files.helper !== now.helper || files.invertedBelow !== now.invertedBelow,
      ),
      'older-samples': origins.some(({ generation }) => generation < this.generation),
      'evidence-added': origins.some((origin) => this.ids.some((id) => origin.evidence[id] < evidence[id])),
      'questions-uncovered': then.questions < now.questions,
      shard: shard !== undefined,
    };
    return Object.keys(isTrue).filter((code) => isTrue[code]);
  }

  /** Questions that were added or removed since the acceptance are no part of it. */
  behavesAsAccepted(config) {
    const [accepted, now] = [this.accepted[config], this.behaviour[config]];
    return Boolean(accepted && now) && this.ids.every((id) => !(id in accepted) || accepted[id] === now[id]);
  }
}
