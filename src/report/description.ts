import { counted, whole } from '../domain/phrasing.ts';
import type { DescribedRun, Description } from '../queries/description.ts';
import { spellControls } from './plain-text.ts';

function factorLines(name: string, value: unknown): string[] {
  if (value === null || value === '' || ['{}', '[]'].includes(JSON.stringify(value))) return [];
  if (typeof value === 'string') return value.split(/\r?\n/).map((line) => `${name}: ${line}`);
  return [`${name}: ${JSON.stringify(value)}`];
}

function runLines(run: DescribedRun | null): string[] {
  if (!run) return [];
  return [
    `made: ${run.finishedAt}`,
    ...(run.valid ? [] : ['status: invalid']),
    ...Object.entries(run.scores).map(([metric, score]) => `${metric} score: ${score.toPrecision(4)}`),
    ...Object.entries({ ...run.factors, code: run.code.slice(0, 12) }).flatMap(([name, value]) =>
      factorLines(name, value),
    ),
    ...run.answers.map(
      ({ question, repeat, answer }) => `answer to ${question}${repeat > 0 ? ` #${repeat + 1}` : ''}: ${answer}`,
    ),
  ];
}

/** Of the newest run, only what sets it apart from the accepted one, if that is more than its time. */
function configLines({ name, accepted, newest }: Description['configs'][number]): string[] {
  const [held, last] = [runLines(accepted), runLines(newest)];
  const inHeld = new Set(held);
  const subjectOf = (line: string): string => (line.startsWith('prompt') ? line : line.replace(/: .*/s, ''));
  const subjects = new Set(last.map(subjectOf));
  const gone = held.filter((line) => !subjects.has(subjectOf(line)));
  const changes = [...last.filter((line) => !inHeld.has(line)), ...gone.map((line) => `no longer has ${line}`)];
  const differs = changes.length > 1;
  return [
    ...held.map((line) => `"${name}", accepted run, ${line}`),
    ...(differs ? changes : []).map((line) => `"${name}", newest run (not accepted), ${line}`),
  ];
}

function questionLines({ id, text, outcome, evidence }: Description['questions'][number]): string[] {
  const requests = evidence.map(({ request, topUp, failed, documents, hash }) => {
    const result = failed ? 'failed' : `${counted(documents, 'document')}, reply ${hash.slice(0, 8)}`;
    return `${topUp ? 'topped up ' : ''}${request}: ${result}`;
  });
  const lines = [`text: ${text}`, `outcome: ${outcome ?? 'none yet'}`, ...requests.sort()];
  return lines.map((line) => `Question ${id}, ${line}`);
}

/** Each line names its subject, since a diff shows it without the lines around it. */
export function descriptionText({ evidenceDigest, runs, modelCalls, configs, questions }: Description): string {
  const totals = [`Evidence digest: ${evidenceDigest}`, `Runs: ${whole(runs)}`, `Model calls: ${whole(modelCalls)}`];
  const sections = [totals, ...configs.map(configLines), ...questions.map(questionLines)];
  const escaped = (line: string): string =>
    spellControls(line).replace(/\r|\n/g, (end) => (end === '\n' ? '\\n' : '\\r'));
  return sections.map((lines) => lines.map((line) => `${escaped(line)}\n`).join('')).join('\n');
}
