/** All that the reader has chosen is in the address, so a link, a reload and Back each give the same view. */
export const address = () => new URLSearchParams(location.hash.slice(1));

/** The address with these parts changed. An empty one is left out. */
export function addressWith(changes) {
  const parts = Object.entries({ ...Object.fromEntries(address()), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts)}`;
}

export const NO_QUESTION = { question: '', repeat: '', trial: '' };

/** Changes the address in place, for a view that is already drawn. */
export function note(changes) {
  history.replaceState(history.state, '', addressWith(changes));
}

/** Only a step that the reader would want to take back makes an entry in the history. */
export function go(hash, { replace = false } = {}) {
  if (replace || hash === location.hash) history.replaceState(history.state, '', hash);
  else history.pushState({ cameFromPage: true }, '', hash);
  dispatchEvent(new Event('route'));
}
