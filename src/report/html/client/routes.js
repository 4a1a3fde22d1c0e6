import { byId } from './dom.js';
import { refreshList } from './question-list.js';
import { dialog, openQuestion } from './question-view.js';
import { chosenPair, study } from './study.js';

/** The address names a candidate and perhaps a question, so that a view can be linked to and Back closes it. */
async function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const pair = study.pairs.findIndex(({ sides }) => study.configs[sides[1]] === wanted.get('candidate'));
  if (pair >= 0 && pair !== chosenPair().index) {
    byId('candidate').value = pair;
    refreshList();
  }
  const question = study.questions.find(({ id }) => id === wanted.get('question'));
  if (question) return openQuestion(question);
  dialog.close();
  if (!wanted.has('candidate')) return;
  document.querySelector('.controls').scrollIntoView();
  byId('list').querySelector('a')?.focus({ preventScroll: true });
  forgetAddress();
}

/** So that the same link works again. */
function forgetAddress() {
  history.replaceState(null, '', location.href.split('#')[0]);
}

refreshList();
addEventListener('hashchange', followAddress);
dialog.addEventListener('close', () => !dialog.open && location.hash.includes('question=') && forgetAddress());
dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
byId('questions').addEventListener('click', ({ target }) => {
  const question = target.closest('.questions > [aria-label]')?.getAttribute('aria-label');
  const { candidate } = target.closest('figure')?.dataset ?? {};
  if (question) location.hash = new URLSearchParams({ candidate, question: decodeURIComponent(question) });
});
await followAddress();
