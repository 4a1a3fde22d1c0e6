export const byId = (id) => document.getElementById(id);

/** An element from `tag.class.class`. Strings become text nodes, so nothing that a user wrote is ever parsed. */
export function element(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const withProperties = (node, properties) => Object.assign(node, properties);

export const button = (label, onclick) => withProperties(element('button', label), { type: 'button', onclick });

/** Its content is made when it is first opened. `unfold` opens it at once. */
export function lazyDetails(summary, content) {
  const details = element('details', element('summary', summary));
  const fill = () => details.children.length === 1 && details.append(...element('div', content()).childNodes);
  details.addEventListener('toggle', fill);
  const unfold = () => {
    details.open = true;
    fill();
  };
  return withProperties(details, { unfold });
}

export const counted = (count, noun) => `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

export function decimal(value, places) {
  if (value === null || value === undefined) return '-';
  const text = value.toFixed(places);
  return Number(text) === 0 && value !== 0 ? value.toExponential(1) : text;
}

export const signed = (value) => `${value > 0 ? '+' : ''}${decimal(value, 4)}`;

/** A probability, or the words for any other answer. */
export function answerText(answer, places, longest = Infinity) {
  if (typeof answer !== 'string') return decimal(answer, places);
  return answer.length > longest ? `${answer.slice(0, longest)}…` : answer;
}
