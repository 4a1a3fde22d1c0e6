import { distributions } from './distributions.js';
import { documentComparison } from './documents.js';
import { answerText, decimal, element, signed, withProperties } from './dom.js';
import { listedQuestions } from './question-list.js';
import { addressOf, chosenPair, evidenceOf, forecastsOf, outcomeOf, study, toneOf } from './study.js';
import { trialComparison } from './trials.js';

const ROLES = ['baseline', 'candidate'];

export const dialog = element('dialog');
dialog.setAttribute('aria-labelledby', 'question-title');
document.body.append(dialog);

function sidesOf(evidence, pair, repeat) {
  return pair.sides.map((side) => {
    const { forecasts, trials } = evidence.sides[side];
    const own = evidence.trials.filter((trial) => trials.includes(trial.id) && trial.repeat === repeat);
    return {
      config: study.configs[side],
      forecast: forecasts.find((forecast) => forecast.repeat === repeat),
      trials: own,
    };
  });
}

/** From the members' answers to the forecast, step by step. */
function derivation({ config, forecast, trials }) {
  if (!forecast) return element('p.quiet', `${config} did not run this.`);
  const members = trials.filter(({ stage }) => stage === null).sort((a, b) => a.member - b.member);
  const steps = [
    members.map(({ status, answer }) => (status === 'ok' ? answerText(answer, 2, 60) : status)).join(', '),
    `aggregate ${answerText(forecast.aggregate, 3)}`,
    ...forecast.stages.map(({ stage, answer }) => `${stage} ${answerText(answer, 3)}`),
    ...(study.calibrated.includes(config) ? ['calibrated as above'] : []),
  ];
  return element(
    'p.derivation',
    element('b', config),
    ` ${steps.join(' → ')}`,
    forecast.reason && `: ${forecast.reason}`,
  );
}

function evidenceView(evidence, pair) {
  const view = element('section');
  const draw = (repeat) => {
    const sides = sidesOf(evidence, pair, repeat);
    const parts = [
      element('div.sides', sides.map(derivation)),
      documentComparison(evidence, sides),
      trialComparison(evidence, sides),
    ];
    view.replaceChildren(...parts.flat(3).filter(Boolean));
  };
  draw(0);
  const repeats = Math.max(...pair.sides.map((side) => evidence.sides[side].forecasts.length));
  if (repeats < 2) return view;
  const choice = element(
    'select',
    Array.from({ length: repeats }, (_, repeat) => element('option', String(repeat))),
  );
  choice.addEventListener('input', () => draw(Number(choice.value)));
  return [
    element(
      'p.repeat',
      element('label', 'Repeat ', choice),
      element('span.quiet', `The figures above are means over ${repeats} repeats.`),
    ),
    view,
  ];
}

function forecastCards(question, pair) {
  const part = question.parts[pair.index] ?? null;
  const cards = forecastsOf(question, pair).map(({ config, answer, score, status }, side) => {
    const tone = side === 1 ? toneOf(part) : '';
    return element(
      'div.forecast',
      element('h3', config, pair.sides.length > 1 && config !== ROLES[side] && element('span.quiet', ROLES[side])),
      element(question.kind ? 'p.answer' : 'b', answerText(answer, 2)),
      status !== 'ok' && element('span.chip.warning', status),
      score !== null && !pair.invalid && element('span', `${study.metric} ${decimal(score, 4)}`),
      tone && element(`span.key.${tone}`, `${tone === 'good' ? 'better' : 'worse'}: ${signed(part)} of the difference`),
    );
  });
  return element('div.sides', cards);
}

function stepButton(label, question) {
  const button = withProperties(element('button', label), { disabled: !question, name: label });
  button.addEventListener('click', () => location.replace(addressOf(question)));
  return button;
}

function whereTheRestIs(question, evidence) {
  if (!study.show) return element('p.quiet', study.absent);
  const command = `${study.show} --question '${question.id.replaceAll("'", "'\\''")}' --full`;
  const lead = evidence?.hasTexts
    ? 'In a terminal: '
    : `${evidence ? 'Some of this' : 'This'} question's evidence was cut to fit the page. For all of it: `;
  return element('p.quiet', lead, element('code', command));
}

let opening;

export async function openQuestion(question) {
  opening = question;
  const evidence = await evidenceOf(question);
  if (opening !== question) return;
  const pair = chosenPair();
  const listed = listedQuestions();
  const place = listed.indexOf(question);
  const close = withProperties(element('button', 'Close'), { name: 'Close', onclick: () => dialog.close() });
  const about = [
    `Question ${question.id}`,
    question.cluster && `cluster ${question.cluster}`,
    evidence?.asOf && `as of ${evidence.asOf.slice(0, 10)}`,
  ];
  const [lead, none] = question.kind === 'text' ? ['Accepted:', 'No reference answer'] : ['Resolved', 'No outcome yet'];
  const outcome = question.outcome === null ? none : `${lead} ${outcomeOf(question)}`;
  const focused = document.activeElement?.name;

  dialog.replaceChildren(
    element(
      'header',
      element('span.quiet', about.filter(Boolean).join(' · ')),
      stepButton('Previous', listed[place - 1]),
      stepButton('Next', listed[place + 1]),
      close,
    ),
    element(
      'section',
      withProperties(element('h2', question.text || question.id), { id: 'question-title' }),
      element('p.outcome', outcome),
      pair.invalid &&
        element('p.notice', 'This comparison is invalid: these forecasts say nothing about which side is better.'),
      forecastCards(question, pair),
      distributions(question, pair),
      evidence && evidenceView(evidence, pair),
      whereTheRestIs(question, evidence),
    ),
  );
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  ([...dialog.querySelectorAll('header button:enabled')].find(({ name }) => name === focused) ?? close).focus();
}
