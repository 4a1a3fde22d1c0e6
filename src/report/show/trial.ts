import type { TrialRecord, TrialStep } from '../../queries/trial-record.ts';
import { type Block, finding, list, paragraph, section } from '../blocks.ts';
import { SERVED_AS } from '../content/serving.ts';
import { counted, series, whole } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';
import { decisionSentence } from './flagged.ts';
import { documentItem, minute, quotedQuery, shortener, type View } from './pieces.ts';

function opening(text: string, length: number, { full }: View): string {
  return full ? text : clip(text, length);
}

function subjectOf({ kind, provider, query, method, url, answer }: TrialStep, view: View): string {
  if (kind === 'search') return `search ${quotedQuery(query, view)} (${provider})`;
  return kind === 'model' ? `model ${answer?.model ?? url}` : `${method} ${url}`;
}

function stepBlocks(step: TrialStep, view: View): Block[] {
  const { at, kind, served, status, error, documents, answer } = step;
  const facts = [
    SERVED_AS[served],
    status !== null && status !== 200 && `status ${status}`,
    (kind === 'search' || kind === 'fetch') && counted(documents.length, 'document'),
    answer?.usage && `${whole(answer.usage.input)} tokens in, ${whole(answer.usage.output)} out`,
  ];
  return [
    { kind: 'heading', text: `+${whole(at)} ms ${subjectOf(step, view)}: ${facts.filter(Boolean).join(', ')}` },
    ...list(error === null ? [] : [error], 'warning'),
    ...list([
      ...documents.map((document) => documentItem(document, view)),
      ...(answer?.text ? [opening(answer.text, 400, view)] : []),
    ]),
  ];
}

export function trialBlocks(trial: TrialRecord, view: View): Block[] {
  const { id, question, repeat, member, stage, configs, startedAt, durationMs, reason, rationale, stderr } = trial;
  const who = `${stage === null ? `member ${member}` : `stage ${stage}`}${configs.length > 0 ? ` of ${series(configs)}` : ''}`;
  const result = trial.inBrief ?? trial.status;
  const headline = clip(oneLine(result), 60);
  const when = `Started ${minute(startedAt)} UTC${durationMs == null ? '' : `, took ${whole(durationMs)} ms`}.`;
  const text = (value: string | null | undefined): Block[] => (value ? [paragraph(value)] : []);
  return [
    finding(
      trial.status === 'ok' && trial.problems.length === 0 ? 'neutral' : 'warning',
      `Trial ${id}: ${headline}`,
      `Question ${question}, repeat ${repeat}, ${who}.`,
      when,
    ),
    ...list([...(reason ? [reason] : []), ...trial.problems.map(({ message }) => message)], 'warning'),
    ...(trial.requests.length > 0
      ? trial.requests.flatMap((step) => stepBlocks(step, view))
      : text('It made no request.')),
    ...section('Guards', list(trial.decisions.map(decisionSentence), 'warning')),
    ...section('Answer', headline === result ? [] : text(opening(result, 1200, view))),
    ...section('Rationale', text(rationale && opening(rationale, 1200, view))),
    ...section('Details', text(trial.details && shortener(view, 400)(JSON.stringify(trial.details)))),
    ...section('Standard error', text(stderr)),
  ];
}
