const THEME_KEY = 'samefacts-theme';

/** A page in a sandbox, as some CI systems show one, has no storage. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// This runs before the page is drawn, so the other theme never flashes.
const chosenTheme = withStorage((storage) => storage.getItem(THEME_KEY));
if (chosenTheme) document.documentElement.dataset.theme = chosenTheme;

addEventListener('DOMContentLoaded', () => {
  const themeButton = document.getElementById('theme');
  let dark = chosenTheme ? chosenTheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  themeButton.setAttribute('aria-pressed', dark);
  themeButton.addEventListener('click', () => {
    dark = !dark;
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
    themeButton.setAttribute('aria-pressed', dark);
    withStorage((storage) => storage.setItem(THEME_KEY, document.documentElement.dataset.theme));
  });
});
