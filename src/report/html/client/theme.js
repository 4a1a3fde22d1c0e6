const themeButton = document.getElementById('theme');

function showTheme(dark) {
  themeButton.setAttribute('aria-pressed', dark);
}

showTheme(matchMedia('(prefers-color-scheme: dark)').matches);
themeButton.addEventListener('click', () => {
  const dark = themeButton.getAttribute('aria-pressed') !== 'true';
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  showTheme(dark);
});
