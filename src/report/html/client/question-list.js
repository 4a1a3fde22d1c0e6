import { address, note } from './address.js';
import { answerText, byId, counted, decimal, element, signed, withProperties } from './dom.js';
import { addressOf, asLoss, chosenPair, forecastsOf, outcomeOf, study, toneOf } from './study.js';

const FIRST_ROWS = 10;
const MORE_ROWS = 50;

const FILTERS = {
  all: () => true,
  better: ({ part }) => asLoss(part) < 0,
  worse: ({ part }) => asLoss(part) > 0,
  opposite: ({ forecasts }) => forecasts.reduce((sign, { probability }) => sign * ((probability ?? 0.5) - 0.5), 1) < 0,
  trouble: ({ forecasts }) => forecasts.some(({ status }) => status !== 'ok'),
  yes: ({ question }) => question.outcome === 1,
  no: ({ question }) => question.outcome === 0,
  open: ({ question }) => question.outcome === null,
};

const naturally = new Intl.Collator('en', { numeric: true }).compare;
const ORDERS = {
  largest: (a, b) => b.weight - a.weight,
  worse: (a, b) => asLoss(b.part - a.part),
  better: (a, b) => asLoss(a.part - b.part),
  id: (a, b) => naturally(a.question.id, b.question.id),
};

let matching = [];
let rowsShown = FIRST_ROWS;

export const listedQuestions = () => matching.map(({ question }) => question);

/** Without a difference to share out, failures come first, then the widest gaps or the largest losses. */
function entryOf(question, pair) {
  const forecasts = forecastsOf(question, pair);
  const [first, second] = forecasts;
  const part = question.parts[pair.index] ?? null;
  const failed = forecasts.some(({ status }) => status === 'failed' || status === 'problem');
  const gap = second ? Math.abs((second.probability ?? 0) - (first.probability ?? 0)) : asLoss(first.score ?? 0);
  return { question, forecasts, part, weight: pair.difference === null ? (failed ? 1e9 : gap) : Math.abs(part ?? 0) };
}

function partCell(part, largest) {
  const bar = element(`span.bar.${toneOf(part)}`);
  bar.style.setProperty('--size', Math.abs(part ?? 0) / (largest || 1));
  return element('td.figure.part', element('span.track', bar), part === null ? '-' : signed(part));
}

function forecastCell({ answer, status }) {
  return element(
    typeof answer === 'string' ? 'td.answer' : 'td.figure',
    answer !== null && answerText(answer, 2, 60),
    status !== 'ok' && element('span.chip.warning', status),
  );
}

/** In words, since the controls do not print. */
function narrowing() {
  const [search, filter] = [byId('search').value.trim(), byId('filter')];
  const tests = [search && `the search “${search}”`, filter.value !== 'all' && `“${filter.selectedOptions[0].text}”`];
  const applied = tests.filter(Boolean).join(' and ');
  return applied && `Filtered by ${applied}, from ${study.questions.length.toLocaleString('en-US')} in all.`;
}

function drawList() {
  const pair = chosenPair();
  const hasParts = pair.difference !== null;
  const hasScores = pair.sides.length === 1 && study.questions.some(({ forecasts }) => forecasts[0]?.[1]);
  const largest = matching.reduce((most, { part }) => Math.max(most, Math.abs(part ?? 0)), 0);
  const figures = [
    ...pair.sides.map((side) => study.configs[side]),
    hasParts && 'part',
    hasScores && (study.higherIsBetter ? 'score' : 'loss'),
  ].filter(Boolean);
  const rows = matching.slice(0, rowsShown).map(({ question, forecasts, part }) => {
    const link = withProperties(element('a', question.text || question.id), { href: addressOf(question) });
    const cells = [
      ...forecasts.map(forecastCell),
      hasParts && partCell(part, largest),
      hasScores && element('td.figure', decimal(forecasts[0].score, 4)),
    ].filter(Boolean);
    for (const [index, cell] of cells.entries()) cell.dataset.title = figures[index];
    const outcome = element('td', answerText(outcomeOf(question), 0, 60));
    outcome.dataset.title = 'outcome';
    return element('tr', withProperties(element('th', link), { scope: 'row' }), outcome, cells);
  });
  const hasWords = study.questions.some(({ kind }) => kind);
  const head = element(
    'tr',
    element('th', 'question'),
    element('th', 'outcome'),
    figures.map((title, place) => element(hasWords && place < pair.sides.length ? 'th.words' : 'th.figure', title)),
  );
  byId('list').replaceChildren(rows.length > 0 ? element('table', element('thead', head), element('tbody', rows)) : '');
  byId('more').hidden = matching.length <= rowsShown;

  const [baseline, candidate] = pair.sides.map((side) => study.configs[side]);
  byId('count').textContent = [
    matching.length === 0
      ? 'No question matches.'
      : `Showing ${rows.length} of ${counted(matching.length, 'question')}.`,
    narrowing(),
    hasParts &&
      `Over all questions, the parts sum to the difference of ${candidate} from ${baseline}, ${signed(pair.difference)}.`,
    pair.invalid && 'The comparison is invalid, so there is no difference to share out.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN_LETTERS = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', '’': "'" };

function unaccented(text) {
  const bare = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return bare.replace(/[ßæœøłđı’]/g, (letter) => PLAIN_LETTERS[letter]);
}

function refreshList() {
  const pair = chosenPair();
  const words = unaccented(byId('search').value).split(/\s+/).filter(Boolean);
  const isSought = (question) =>
    words.every((word) => {
      question.searched ??= unaccented(`${question.id} ${question.text} ${question.cluster ?? ''}`);
      return question.searched.includes(word);
    });
  matching = study.questions
    .filter(isSought)
    .map((question) => entryOf(question, pair))
    .filter(FILTERS[byId('filter').value])
    .sort(ORDERS[byId('order').value]);
  rowsShown = FIRST_ROWS;
  drawList();
}

/** By their names in the address. */
const CONTROLS = { candidate: byId('candidate'), search: byId('search'), show: byId('filter'), order: byId('order') };

function defaultOf(control) {
  const options = [...(control.options ?? [])];
  return (options.find(({ defaultSelected }) => defaultSelected) ?? options[0])?.value ?? '';
}

let drawnFor;

/** Sets the controls from the address. The list is drawn again only if they changed, so it keeps the focus. */
export function followControls() {
  const wanted = address();
  for (const [name, control] of Object.entries(CONTROLS)) {
    const value = wanted.get(name) ?? defaultOf(control);
    if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) control.value = defaultOf(control);
  }
  const [asked, shown] = [wanted.get('candidate'), CONTROLS.candidate.value];
  const isKnown = !asked || asked === shown || asked === study.configs[chosenPair().sides.at(-1)];
  byId('unknown').textContent = isKnown
    ? ''
    : `This report has no candidate “${asked}”, so it shows ${shown || study.configs[0]}.`;
  const choices = JSON.stringify(Object.values(CONTROLS).map(({ value }) => value));
  if (choices !== drawnFor) refreshList();
  drawnFor = choices;
}

for (const [name, control] of Object.entries(CONTROLS)) {
  control.addEventListener('input', () => {
    note({ [name]: control.value === defaultOf(control) ? '' : control.value, section: 'list' });
    followControls();
  });
}

byId('more').addEventListener('click', () => {
  const firstNew = rowsShown;
  rowsShown += MORE_ROWS;
  drawList();
  byId('list').querySelectorAll('tbody a')[firstNew]?.focus();
});
