import { button } from './dom.js';

/** Where the clipboard is out of reach, as on a plain http address, the text is left selected. */
export function copyButton(source) {
  const copy = button('Copy', async () => {
    getSelection().selectAllChildren(source);
    const copied = await navigator.clipboard?.writeText(source.textContent).then(
      () => true,
      () => false,
    );
    copy.textContent = copied ? 'Copied' : 'Selected: copy it';
  });
  copy.classList.add('copy');
  copy.setAttribute('aria-live', 'polite');
  copy.addEventListener('blur', () => (copy.textContent = 'Copy'));
  return copy;
}

for (const command of document.querySelectorAll('pre.command')) command.after(copyButton(command));
