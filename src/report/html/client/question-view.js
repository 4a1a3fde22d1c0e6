import { address, go, note } from './address.js';
import { copyButton } from './copy.js';
import { distributions } from './distributions.js';
import { documentComparison } from './documents.js';
import { answerText, button, byId, decimal, element, signed, withProperties } from './dom.js';
import { listedQuestions } from './question-list.js';
import { addressOf, chosenPair, evidenceOf, forecastsOf, outcomeOf, questionsById, study, toneOf } from './study.js';
import { trialComparison } from './trials.js';

const ROLES = ['baseline', 'candidate'];

export const dialog = element('dialog');
dialog.setAttribute('aria-labelledby', 'question-title');
document.body.append(dialog);

function sidesOf(evidence, pair, repeat) {
  return pair.sides.map((side) => {
    const { derivations, trials } = evidence.sides[side];
    const own = evidence.trials.filter((trial) => trials.includes(trial.id) && trial.repeat === repeat);
    return { config: study.configs[side], derivation: derivations[repeat], trials: own };
  });
}

function derivationLine({ config, derivation }) {
  if (derivation === undefined) return element('p.quiet', `${config} did not run this.`);
  const calibrated = study.calibrated.includes(config) && ' → calibrated as above';
  if (!derivation && !calibrated) return element('div');
  return element('p.derivation', element('b', config), ` ${derivation}`, calibrated);
}

function evidenceView(evidence, pair) {
  const view = element('section');
  const draw = (repeat) => {
    const sides = sidesOf(evidence, pair, repeat);
    const parts = [
      element('div.sides', sides.map(derivationLine)),
      trialComparison(evidence, sides, address().get('trial')),
      documentComparison(evidence, sides),
    ];
    view.replaceChildren(...element('div', parts).childNodes);
  };
  view.addEventListener('click', ({ target }) => {
    const trial = target.closest('.trial > summary')?.parentElement;
    if (trial) note({ trial: trial.open ? '' : trial.dataset.trial });
  });
  const repeats = Math.max(...pair.sides.map((side) => evidence.sides[side].derivations.length));
  const choice = element(
    'select',
    Array.from({ length: repeats }, (_, repeat) => element('option', String(repeat))),
  );
  choice.value = address().get('repeat');
  choice.value ||= '0';
  draw(Number(choice.value));
  if (repeats < 2) return view;
  choice.addEventListener('input', () => {
    note({ repeat: Number(choice.value) });
    draw(Number(choice.value));
  });
  const means = element('span.quiet', `The figures above are means over ${repeats} repeats.`);
  return [element('p.repeat', element('label', 'Repeat ', choice), means), view];
}

function forecastCards(question, pair) {
  const part = question.parts[pair.index] ?? null;
  const cards = forecastsOf(question, pair).map(({ config, answer, score, status, reasons }, side) => {
    const tone = side === 1 ? toneOf(part) : '';
    return element(
      'div.forecast',
      element('h3', config, pair.sides.length > 1 && config !== ROLES[side] && element('span.quiet', ROLES[side])),
      element(question.kind ? 'p.answer' : 'b', answerText(answer, 2)),
      status !== 'ok' && element('span.chip.warning', status),
      score !== null && !pair.invalid && element('span', `${study.metric} ${decimal(score, 4)}`),
      tone && element(`span.key.${tone}`, `${tone === 'good' ? 'better' : 'worse'}: ${signed(part)} of the difference`),
      ...reasons.map((reason) => element('p.quiet.reason', reason)),
    );
  });
  return element('div.sides', cards);
}

function stepButton(label, question) {
  const step = button(label, () => go(addressOf(question), { replace: true }));
  return withProperties(step, { disabled: !question, name: label });
}

function whereTheRestIs(question, evidence) {
  if (!study.show) return element('p.quiet', study.absent);
  const isWhole = evidence?.hasTexts && ![...evidence.texts, ...evidence.documents].some(({ cut }) => cut > 0);
  if (!isWhole && !study.view) return element('p.quiet', 'Some of the evidence was cut to fit the page.');
  if (!study.view) return null;
  const lead = isWhole
    ? 'In a terminal: '
    : `${evidence ? 'Some of this' : 'This'} question's evidence was cut to fit the page. For all of it: `;
  const quoted = `'${question.id.replaceAll("'", "'\\''")}'`;
  const command = element('code', isWhole ? `${study.show} --question ${quoted} --full` : study.view);
  return element('p.quiet', lead, command, copyButton(command));
}

function showDialog(about, steps, body) {
  const focused = document.activeElement?.name;
  const close = withProperties(
    button('Close', () => dialog.close()),
    { name: 'Close' },
  );
  dialog.replaceChildren(element('header', about, steps, close), element('section', body));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  ([...dialog.querySelectorAll('header button:enabled')].find(({ name }) => name === focused) ?? close).focus();
}

const heading = (text) => withProperties(element('h2', text), { id: 'question-title' });

function showMissing(id) {
  const why = study.unlisted
    ? 'It may be among those that were left out to keep the page small.'
    : 'The link may be from another report, or the question may have been renamed.';
  showDialog(element('span'), [], [heading(`This report has no question “${id}”.`), element('p', why)]);
}

/** Scrolls only as far as it takes to see the first lines that differ. */
function revealParting() {
  const parting = dialog.querySelector('.parting') ?? (address().has('trial') && dialog.querySelector('.trial[open]'));
  if (!parting) return;
  const top = parting.getBoundingClientRect().top - dialog.getBoundingClientRect().top;
  if (top > 0.7 * dialog.clientHeight) dialog.scrollTop = top - 0.3 * dialog.clientHeight;
}

let opening;

export function hideQuestion() {
  opening = undefined;
  dialog.close();
}

export async function openQuestion(id) {
  const question = questionsById.get(id);
  const ticket = Symbol(id);
  opening = ticket;
  if (!question) return showMissing(id);
  const pair = chosenPair();
  const { evidence, fault } = await evidenceOf(question, pair).then(
    (read) => ({ evidence: read }),
    (error) => ({ fault: error.message }),
  );
  if (opening !== ticket) return;
  const listed = listedQuestions();
  const place = listed.indexOf(question);
  const [lead, none] = question.kind === 'text' ? ['Accepted:', 'No reference answer'] : ['Resolved', 'No outcome yet'];
  const about = [
    question.outcome === null ? none : `${lead} ${outcomeOf(question)}`,
    `question ${question.id}`,
    question.cluster && `cluster ${question.cluster}`,
    evidence?.asOf && `as of ${evidence.asOf.slice(0, 10)}`,
  ].filter(Boolean);
  const notices = [
    byId('unknown').textContent,
    pair.invalid && 'This comparison is invalid: these forecasts say nothing about which side is better.',
    fault,
  ];
  showDialog(
    heading(question.text || question.id),
    [stepButton('Previous', listed[place - 1]), stepButton('Next', listed[place + 1])],
    [
      question.text.length > 120 && element('p.whole-question', question.text),
      element('p.outcome', element('b', about[0]), ` · ${about.slice(1).join(' · ')}`),
      notices.map((notice) => notice && element('p.notice', notice)),
      forecastCards(question, pair),
      distributions(question, pair),
      evidence && evidenceView(evidence, pair),
      !fault && whereTheRestIs(question, evidence),
    ],
  );
  revealParting();
}
