import { type ComparisonOptions, checkComparisonOptions, compareRuns } from '../analysis/compare-runs.ts';
import { type DryRun, summariseDryRun } from '../analysis/dry-run.ts';
import type { Report } from '../analysis/report.ts';
import { BudgetError, InputError } from '../domain/errors.ts';
import { counted, firstFew } from '../domain/phrasing.ts';
import { isSample, type Run } from '../domain/run.ts';
import { EVIDENCE_MODES, type EvidenceMode } from '../domain/study.ts';
import { oneOf, validate } from '../domain/validate.ts';
import { runConfigs } from '../engine/run-configs.ts';
import type { SessionOptions } from '../engine/session.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { acceptFirstRuns } from '../history/accept-first.ts';
import { planTopUp } from '../history/plan-top-up.ts';
import { asRepeats } from '../history/repeated-runs.ts';
import { resolvedQuestions } from '../history/top-ups.ts';
import { checkLabel, labelRuns } from '../history/versions.ts';
import { buildReport } from '../queries/build-report.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';
import type { Access } from '../store/recording.ts';
import { applyScorers } from './apply-scorers.ts';
import { earlierVersions } from './earlier-versions.ts';

export interface ReplayOptions extends RunOptions, ComparisonOptions {
  /** Serves every configuration in this mode, apart from those whose point is to have `none`. */
  evidence?: EvidenceMode | undefined;
  /** No model call goes live; one that is not recorded makes its run stale. */
  offline?: boolean | undefined;
  /** Starts a new generation of model samples, and keeps the old. */
  fresh?: boolean | undefined;
  /** Aggregates stored trial results again, and executes no pipeline. */
  stored?: boolean | undefined;
  /** Searches and pages that the recording lacks go live once, and are frozen. */
  topUp?: boolean | undefined;
  /** Such as "2/4". */
  shard?: string | undefined;
  /** A name for these runs, which `against` and `compare` take. */
  label?: string | undefined;
  /** Compares each configuration with its own earlier run: `accepted`, `newest`, a label or an id. */
  against?: number | string | undefined;
}

function checkOptions({ evidence, fresh, offline, stored, topUp, label }: ReplayOptions): void {
  checkLabel(label);
  validate(oneOf('evidence mode', EVIDENCE_MODES).optional(), evidence, '--evidence');
  if ((fresh || topUp) && (offline || stored)) {
    const needs = fresh ? '--fresh needs the live model' : '--top-up needs the live search';
    throw new InputError(`${needs}, which --${offline ? 'offline' : 'stored'} rules out. Leave one out.`);
  }
  if (topUp && evidence === 'ranked') {
    throw new InputError(
      '--top-up gives each search its own answer, which --evidence ranked rules out. Leave one out.',
    );
  }
}

function sessionOptions(options: ReplayOptions, access: Access): SessionOptions {
  const modeFor = (own: EvidenceMode): EvidenceMode => {
    if (own === 'none') return own;
    return options.evidence ?? (options.topUp && own === 'ranked' ? 'pool' : own);
  };
  return { ...options, access, modeFor };
}

function runChosen(
  session: Session,
  { configs, baseline, against, stored, fresh, topUp }: ReplayOptions,
): Promise<Run[]> {
  const chosen = chooseConfigs(session.scenario, configs);
  if (against !== undefined && baseline !== undefined)
    throw new InputError('--against gives each configuration its own baseline. Leave out --baseline.');
  if (
    baseline !== undefined &&
    !chooseConfigs(session.scenario, [baseline]).every((config) => chosen.includes(config))
  ) {
    throw new InputError(
      `The baseline "${baseline}" is not among the configurations to run. Add --config ${baseline}.`,
    );
  }
  if (fresh && isSample(session)) {
    throw new InputError(
      '--fresh would put every whole run out of date for the sake of a partial one. Leave out --fresh, or --limit and --question.',
    );
  }
  return runConfigs(session, chosen, { command: 'replay', stored, fresh, topUp });
}

/** A replay that changes nothing stores nothing, so that Git sees no change either. */
async function runAndStore(session: Session, options: ReplayOptions): Promise<Run[]> {
  const { recording } = session;
  const undo = recording.undoPoint();
  const made = await runChosen(session, options);
  const hasAccepted = acceptFirstRuns(recording, made);
  // The next command must find the new generation, even if a scorer stops this one.
  if (options.fresh) recording.commit();
  const hasRescored = await applyScorers(session, made).catch((error: unknown) => {
    if (options.fresh && error instanceof BudgetError) error.message += ' Leave out --fresh: its samples are drawn.';
    throw error;
  });
  const repeats = hasAccepted || hasRescored ? undefined : asRepeats(recording, made);
  if (repeats && undo()) return repeats;
  recording.commit();
  return made;
}

function leftAlone({ recording, questions }: Session): string[] {
  const resolved = [...resolvedQuestions(recording, questions)];
  if (resolved.length === 0) return [];
  return [
    `The top-up left out ${counted(resolved.length, 'question')} (${firstFew(resolved)}): they have resolved, so a search now could find the answers.`,
  ];
}

/**
 * Runs configurations on the frozen evidence, stores their runs, and compares them. A result that cannot be trusted
 * is returned with `trusted: false`, not thrown.
 *
 * @example
 * const { comparisons } = await replay('scenario.ts', { offline: true });
 */
export async function replay(scenario: ScenarioSource, options: ReplayOptions = {}): Promise<Report> {
  checkOptions(options);
  return withSession(scenario, sessionOptions(options, 'write'), async (session) => {
    checkComparisonOptions(session, options);
    const withEarlier = options.against === undefined ? undefined : earlierVersions(session, options.against);
    if (options.topUp) session.warnings.push(...leftAlone(session));
    const runs = await runAndStore(session, options);
    labelRuns(session.recording, runs, options.label);
    const compared = (await withEarlier?.(runs)) ?? runs;
    return buildReport({ ...session, runs: compared, comparison: compareRuns(compared, session, options) });
  });
}

/** How many of a replay's trials would need the live model, and at what cost. Nothing goes live, and nothing is stored. */
export async function planReplay(scenario: ScenarioSource, options: ReplayOptions = {}): Promise<DryRun> {
  checkOptions(options);
  const settings = sessionOptions({ ...options, offline: true }, 'read');
  return withSession(scenario, settings, async (session) => {
    const runs = await runChosen(session, options);
    await applyScorers(session, runs);
    const topUp = options.topUp ? planTopUp(session.recording, runs, session.questions) : undefined;
    return { ...summariseDryRun(runs, session), ...(topUp && { topUp }) };
  });
}
