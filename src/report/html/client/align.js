import { diffArrays } from 'diff';

const identityOf = ({ type, label, text, body, documents, warning }) =>
  JSON.stringify([type, label, text, body, documents, warning]);

/** Rows of one or two entries, which pair up where `keyOf` agrees. `between` lays out what lies between such pairs. */
function paired(left, right, keyOf, between) {
  const rows = [];
  const [lefts, rights] = [[...left], [...right]];
  let apart = [[], []];
  for (const { count, added, removed } of diffArrays(left.map(keyOf), right.map(keyOf))) {
    if (removed) apart[0].push(...lefts.splice(0, count));
    else if (added) apart[1].push(...rights.splice(0, count));
    else {
      const others = rights.splice(0, count);
      rows.push(...between(...apart), ...lefts.splice(0, count).map((entry, index) => [entry, others[index]]));
      apart = [[], []];
    }
  }
  return [...rows, ...between(...apart)];
}

const alone = (left, right) => [
  ...left.map((entry) => [entry, undefined]),
  ...right.map((entry) => [undefined, entry]),
];

const STEPS = {
  call: 'call',
  search: 'search',
  page: 'page',
  guard: 'end',
  debate: 'end',
  problem: 'end',
  result: 'end',
};

/** A model call's entries belong together, and so do those after the last request. */
function stepsOf(entries) {
  const steps = [];
  for (const entry of entries) {
    const type = Object.hasOwn(STEPS, entry.type) ? STEPS[entry.type] : undefined;
    const continues = steps.length > 0 && (type === undefined || (type === 'end' && steps.at(-1).type === 'end'));
    if (!continues) steps.push({ type, entries: [] });
    steps.at(-1).entries.push(entry);
  }
  return steps;
}

/** Where one model answers and the other calls a tool, the two stand side by side. */
const kindOf = ({ type }) => (type === 'tool call' ? 'reply' : type);

/** Equal items pair up first, and then those of one type, in order. */
function pairedUp(left, right, identify) {
  return paired(left, right, identify, (...apart) => paired(...apart, kindOf, alone));
}

const isSame = (left, right) => Boolean(left && right) && identityOf(left) === identityOf(right);

/** Two transcripts as rows of `{ entries: [left, right], same }`. An entry that has no counterpart stands alone. */
export function align(left, right) {
  let shared = 0;
  while (isSame(left[shared], right[shared])) shared++;
  const identifyStep = ({ entries }) => entries.map(identityOf).join();
  const rest = pairedUp(stepsOf(left.slice(shared)), stepsOf(right.slice(shared)), identifyStep).flatMap((steps) =>
    pairedUp(...steps.map((step) => step?.entries ?? []), identityOf),
  );
  const opening = left.slice(0, shared).map((entry, index) => [entry, right[index]]);
  return [...opening, ...rest].map((entries) => ({ entries, same: isSame(...entries) }));
}
