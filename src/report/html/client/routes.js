import { address, addressWith, go, NO_QUESTION, note } from './address.js';
import { byId } from './dom.js';
import { followControls } from './question-list.js';
import { dialog, hideQuestion, openQuestion } from './question-view.js';

function showSection(id) {
  const section =
    id === 'list' ? document.querySelector('.controls') : document.querySelector(`main > #${CSS.escape(id)}`);
  section?.scrollIntoView();
  (id === 'list' ? byId('list').querySelector('a') : section?.querySelector('h2'))?.focus({ preventScroll: true });
}

async function followAddress({ scrolls }) {
  const wanted = address();
  followControls();
  if (wanted.get('question')) return openQuestion(wanted.get('question'));
  hideQuestion();
  const section = wanted.get('section') ?? (['search', 'show', 'order'].some((part) => wanted.has(part)) && 'list');
  if (scrolls && section) showSection(section);
}

/** A link names what it changes, and the rest of the address stays. */
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.button !== 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const changes = link.closest('nav')
    ? { section: link.hash.slice(1) }
    : Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
  go(addressWith({ ...NO_QUESTION, ...changes }));
}

addEventListener('route', () => followAddress({ scrolls: true }));
// Back and Forward restore the scroll themselves.
addEventListener('popstate', () => followAddress({ scrolls: false }));
document.addEventListener('click', followLink);
dialog.addEventListener('close', () => {
  if (dialog.open || !address().has('question')) return;
  if (history.state?.cameFromPage) history.back();
  else note(NO_QUESTION);
});
dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
await followAddress({ scrolls: true });
