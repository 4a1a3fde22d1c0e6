import { align } from './align.js';
import { documentCard, firstFew } from './documents.js';
import { button, counted, element, lazyDetails, withProperties } from './dom.js';
import { comparedBlocks, textBlock } from './texts.js';

const CLASSES = {
  ...{ call: 'request', search: 'request.lookup', page: 'request.lookup', reply: 'reply', thinking: 'aside' },
  ...{ 'tool call': 'reply.code', 'tool result': 'code', tools: 'aside.code', again: 'again', system: 'system' },
  ...{ details: 'aside.code', stderr: 'aside.code', guard: 'alarm', problem: 'alarm', result: 'result' },
};

/** `other` is the entry beside it, if they differ. */
function entryCard(entry, evidence, { config, text, other } = {}) {
  if (!entry) return element('div.gap');
  const { type, label, note, warning, documents = [], body } = entry;
  const onlyHere = (place) => other?.documents && !other.documents.includes(place) && 'only here';
  return element(
    `div.entry.${Object.hasOwn(CLASSES, type) ? CLASSES[type] : ''}`,
    element('p.speaker', config && element('span.whose', config), element('b', label), note && element('span', note)),
    text ?? textBlock(evidence.texts[entry.text]),
    warning && element('p.warning', warning),
    body !== undefined &&
      lazyDetails(type === 'page' ? 'What came back' : 'In full', () => textBlock(evidence.texts[body])),
    firstFew(documents.map((place) => documentCard(evidence.documents[place], evidence, onlyHere(place)))),
  );
}

function rowOf({ entries, same }, evidence, sides) {
  const [left, right] = entries;
  if (same) {
    const notes = sides.map(({ config }, side) => `${config}: ${entries[side].note}`);
    const note = left.note === right.note ? left.note : notes.join('\n');
    return element('div.row.same', entryCard({ ...left, note }, evidence));
  }
  const texts = left && right ? comparedBlocks(evidence.texts[left.text], evidence.texts[right.text]) : [];
  const cards = entries.map((entry, side) =>
    entryCard(entry, evidence, { config: sides[side].config, text: texts[side], other: entries[1 - side] }),
  );
  return element('div.row', cards);
}

const ACTIONS = ['reply', 'tool call', 'search', 'page', 'result'];

const marker = (...content) => withProperties(element('p.parting', content), { tabIndex: -1 });

/** What both sides did alike is folded, apart from the line that leads to where they part. */
function sideBySide(rows, evidence, sides) {
  const draw = (from, to) => rows.slice(from, to).map((row) => rowOf(row, evidence, sides));
  const parting = rows.findIndex(({ same }) => !same);
  if (parting < 0 || !evidence.hasTexts) return draw(0);
  const folded = parting > 2 ? parting - 1 : 0;
  // A changed prompt parts them at once, and what it led to comes later.
  const acting = rows.findIndex(({ same, entries }) => !same && entries.some((entry) => ACTIONS.includes(entry?.type)));
  const later = acting > parting && marker('They first act differently here');
  const skip = button('Skip to what it changed', () => {
    later.scrollIntoView({ block: 'center' });
    later.focus({ preventScroll: true });
  });
  skip.classList.add('link');
  return [
    folded > 0 && lazyDetails(`${counted(folded, 'earlier line')}, the same on both sides`, () => draw(0, folded)),
    draw(folded, parting),
    marker(`They part here: ${rows[parting].entries.find(Boolean).label}`, later && skip),
    later ? [draw(parting, acting), later, draw(acting)] : draw(parting),
  ];
}

function resultOf(trial, config) {
  const result = trial?.result ?? 'not run';
  const figure = trial?.view ? [element('b', trial.view), ` → ${result}`] : element('b', result);
  return element('span.ended', config && element('span.quiet', config), figure);
}

function trialPanel({ name, trials, rows, parts }, evidence, sides) {
  const [only] = trials.filter(Boolean);
  const isAlike = rows && !parts && (evidence.hasTexts || trials[0] === trials[1]);
  const results = trials.map((trial, side) => resultOf(trial, sides.length > 1 && sides[side].config));
  const summary = [element('span.name', name), isAlike ? resultOf(only, 'the same on both sides') : results];
  const stored = [...new Set(trials)].filter((trial) => trial?.id > 0).map(({ id }) => id);
  const panel = lazyDetails(summary, () => [
    rows
      ? sideBySide(rows, evidence, sides)
      : only.entries.map((entry) => element('div.row.same', entryCard(entry, evidence))),
    stored.length > 0 && element('p.quiet', `Trial ${stored.join(' and trial ')}`),
  ]);
  panel.classList.add('trial');
  panel.dataset.trial = name;
  return panel;
}

/** Each member beside its counterpart, then each stage. The one that is `wanted` is open, or else the first that parts. */
export function trialComparison(evidence, sides, wanted) {
  const inOrder = sides
    .flatMap(({ trials }) => trials)
    .sort((a, b) => (a.stage !== null) - (b.stage !== null) || a.member - b.member || Math.abs(a.id) - Math.abs(b.id));
  const pairs = [...new Set(inOrder.map(({ name }) => name))].map((name) => {
    const trials = sides.map((side) => side.trials.find((trial) => trial.name === name));
    const rows = trials.length === 2 && trials.every(Boolean) && align(trials[0].entries, trials[1].entries);
    return { name, trials, rows, parts: sides.length > 1 && (!rows || rows.some(({ same }) => !same)) };
  });
  if (pairs.length === 0) return [];
  const first = pairs.find(({ name }) => name === wanted) ?? pairs.find(({ parts }) => parts) ?? pairs[0];
  const panels = pairs.map((pair) => trialPanel(pair, evidence, sides));
  panels[pairs.indexOf(first)].unfold();
  return [
    element('h3', 'Transcripts'),
    !evidence.hasTexts &&
      element(
        'p.notice',
        "The models' messages were cut to fit the page, so it cannot show where the sides first part.",
      ),
    panels,
  ];
}
