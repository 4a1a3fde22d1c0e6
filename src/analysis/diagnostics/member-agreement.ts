import { probabilityIn } from '../../domain/answer.ts';
import type { Question } from '../../domain/question.ts';
import type { Run } from '../../domain/run.ts';
import type { Trial } from '../../domain/trial.ts';
import { ensembleOf } from '../../kinds/members.ts';
import { yesOrNo } from '../../kinds/score-answers.ts';
import { Z_95 } from '../../scoring/distributions.ts';
import { mean, sum } from '../../scoring/moments.ts';
import type { MemberAgreement } from './diagnostics.ts';

/** The probabilities of one question and repeat, by member; a member that gave none leaves a hole. */
interface Panel {
  question: Question;
  probabilities: (number | undefined)[];
}

/** Any two points lie on a line. */
const FEWEST_QUESTIONS = 3;

function pearson(xs: number[], ys: number[]): number | null {
  if (xs.every((x) => x === xs[0]) || ys.every((y) => y === ys[0])) return null;
  const [dx, dy] = [xs, ys].map((values) => {
    const centre = mean(values);
    return values.map((value) => value - centre);
  }) as [number[], number[]];
  const dot = (a: number[], b: number[]): number => sum(a.map((value, at) => value * (b[at] ?? 0)));
  return Math.max(-1, Math.min(1, dot(dx, dy) / Math.sqrt(dot(dx, dx) * dot(dy, dy))));
}

/** The mean over pairs of members, each pair on the panels where both answered. */
function meanCorrelation(panels: Panel[], members: number, centreOf: (panel: Panel) => number): number | null {
  const correlations: number[] = [];
  for (let a = 0; a < members; a++) {
    for (let b = a + 1; b < members; b++) {
      const both = panels.filter(
        ({ probabilities }) => probabilities[a] !== undefined && probabilities[b] !== undefined,
      );
      if (new Set(both.map(({ question }) => question.id)).size < FEWEST_QUESTIONS) continue;
      const column = (member: number): number[] =>
        both.map((panel) => (panel.probabilities[member] ?? 0) - centreOf(panel));
      const correlation = pearson(column(a), column(b));
      if (correlation !== null) correlations.push(correlation);
    }
  }
  return correlations.length > 0 ? mean(correlations) : null;
}

/** Fisher's z interval for one pair, with a cluster as one observation: cautious for a mean of several pairs. */
function fisherInterval(correlation: number, clusters: number): [number, number] | null {
  if (clusters <= 3) return null;
  const [centre, half] = [Math.atanh(correlation), Z_95 / Math.sqrt(clusters - 3)];
  return [Math.tanh(centre - half), Math.tanh(centre + half)];
}

function panelsOf(members: Trial[], questions: Map<string, Question>): Panel[] {
  const panels = new Map<string, Panel>();
  for (const { question: id, repeat, member, answer } of members) {
    const probability = probabilityIn(answer);
    const question = questions.get(id);
    if (!question || probability === null) continue;
    const panel = panels.get(`${repeat} ${id}`) ?? { question, probabilities: [] };
    panel.probabilities[member] = probability;
    panels.set(`${repeat} ${id}`, panel);
  }
  return [...panels.values()].filter(({ probabilities }) => Object.keys(probabilities).length > 1);
}

/** How correlated a run's members are on yes-or-no questions, and how many independent ones they are worth; undefined for a lone member. */
export function memberAgreement(run: Run, questions: Map<string, Question>): MemberAgreement | undefined {
  const { aggregation } = run.factors;
  const ensemble = ensembleOf(
    run.trials.filter(({ stage }) => stage === null),
    run.factors.members,
  );
  const members = ensemble.size;
  const panels = members > 1 ? panelsOf(ensemble.members, questions) : [];
  if (panels.length === 0) return undefined;
  const correlation = meanCorrelation(panels, members, () => 0);
  const resolved = panels.filter(({ question }) => yesOrNo(question) !== undefined);
  const clusters = new Set(panels.map(({ question }) => question.cluster ?? question)).size;
  return {
    config: run.config,
    members,
    questions: new Set(panels.map(({ question }) => question)).size,
    correlation,
    interval: correlation === null ? null : fisherInterval(correlation, clusters),
    errorCorrelation: meanCorrelation(resolved, members, ({ question }) => yesOrNo(question) ?? 0),
    effectiveMembers: correlation === null ? null : members / (1 + (members - 1) * Math.max(0, correlation)),
    assumed: typeof aggregation.correlation === 'number' ? aggregation.correlation : null,
  };
}
