import { documentCard } from './documents.js';
import { answerText, counted, element } from './dom.js';

const nameOf = ({ stage, member }) => (stage === null ? `Member ${member}` : `Stage: ${stage}`);

function requestLine({ kind, served, spoils, asked, documents }, evidence) {
  const line = [
    element(kind === 'search' ? 'q' : 'code', asked),
    element(`span.chip.${spoils ? 'warning' : ''}`, served),
    kind !== 'http' && element('span.quiet.count', counted(documents.length, 'document')),
  ];
  if (documents.length === 0) return element('li', line);
  const cards = documents.map((place) => documentCard(evidence.documents[place], evidence));
  return element('li', element('details', element('summary', line), cards));
}

function decisionLine({ policy, outcome, enforced, subject, reason }) {
  const verb = outcome === 'flag' ? 'flagged' : enforced ? 'blocked' : 'would have blocked';
  return element('li', `Guard ${policy} ${verb} ${subject}: ${reason}`);
}

function trialCard(trial, config, evidence) {
  if (!trial) return element('div');
  const lookups = trial.requests.filter(({ kind }) => kind !== 'model');
  const about = `${config} · trial ${trial.id} · ${counted(trial.requests.length - lookups.length, 'model call')}`;
  const alarms = [...trial.problems.map((problem) => element('li', problem)), ...trial.decisions.map(decisionLine)];
  return element(
    'div.trial',
    element(
      'h4',
      nameOf(trial),
      element('span.quiet', about),
      element('b', trial.status === 'ok' ? answerText(trial.answer, 2, 30) : trial.status),
    ),
    lookups.length > 0 &&
      element(
        'ol.requests',
        lookups.map((request) => requestLine(request, evidence)),
      ),
    alarms.length > 0 && element('ul.warning', alarms),
    trial.answer?.length > 30 && element('p.answer', trial.answer),
    trial.rationale && element('blockquote.text', trial.rationale),
  );
}

/** Each member beside its counterpart, then each stage. A trial that both sides share is shown once. */
export function trialComparison(evidence, sides) {
  const inOrder = sides
    .flatMap(({ trials }) => trials)
    .sort((a, b) => (a.stage !== null) - (b.stage !== null) || a.member - b.member || a.id - b.id);
  const rows = [...new Set(inOrder.map(nameOf))].map((name) => {
    const trials = sides.map((side) => side.trials.find((trial) => nameOf(trial) === name));
    const shared = sides.length > 1 && trials[0] === trials[1];
    const cards = shared
      ? trialCard(trials[0], 'both sides', evidence)
      : trials.map((trial, side) => trialCard(trial, sides[side].config, evidence));
    return element('div.sides', cards);
  });
  return [element('h3', 'Queries and rationales'), rows];
}
