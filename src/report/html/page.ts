import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { type Content, Markup, markup } from '../markup.ts';

export interface Section {
  id: string;
  title: string;
  /** A section with nothing in it is left out. */
  body: Content[];
}

export interface Page {
  title: string;
  /** What the page is about, beside the product's name. */
  subject: string;
  /** Shown above everything, and in print. */
  notice?: string;
  sections: Section[];
  /** Files of client/, each after those that it imports. */
  scripts?: string[];
  /** It may ask its own server for more. */
  served?: boolean;
  /** For the scripts, by the id of the element that holds it. */
  data?: Record<string, unknown>;
}

const STYLES = ['theme', 'layout', 'tables', 'verdicts', 'question-list', 'question-view', 'transcript', 'print'];

function asset(path: string | URL): string {
  return readFileSync(new URL(path, import.meta.url), 'utf8').replaceAll('\r\n', '\n');
}

/** The `diff` package's build for browsers, under its licence. */
function diffLibrary(): string {
  const manifest = pathToFileURL(createRequire(import.meta.url).resolve('diff/package.json'));
  const [licence, code] = ['LICENSE', 'dist/diff.min.js'].map((name) => asset(new URL(name, manifest)));
  return `/*! jsdiff\n${licence}*/\n${code};\nconst { diffArrays, diffLines, diffWordsWithSpace } = Diff;`;
}

/** The modules as one, for a page that may load nothing. */
function bundle(scripts: string[]): string {
  const modules = scripts.map((name) => asset(`client/${name}.js`)).join('\n');
  const library = scripts.includes('text-diff') ? diffLibrary() : '';
  return `${library}\n${modules.replace(/^import [^;]+;\n|^export /gm, '')}`;
}

function dataElement([id, value]: [string, unknown]): Markup {
  const json = new Markup(JSON.stringify(value).replaceAll('<', '\\u003c'));
  return markup`<script type="application/json" id="${id}">${json}</script>\n`;
}

/** One file that works offline. Its policy lets only its own script run, and lets nothing be fetched from elsewhere. */
export function htmlPage({ title, subject, notice, sections, scripts = [], data = {}, served }: Page): string {
  const [theme, script] = [asset('client/theme.js'), bundle(['dom', 'tooltips', 'copy', ...scripts])];
  const hashes = [theme, script].map((code) => `'sha256-${hash('sha256', code, 'base64')}'`).join(' ');
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; script-src ${hashes}${served ? "; connect-src 'self'" : ''}`;
  const shown = sections.filter(({ body }) => markup`${body}`.text !== '');
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(STYLES.map((name) => asset(`styles/${name}.css`)).join('\n'))}</style>
<script>${new Markup(theme)}</script>
</head>
<body>
<header class="masthead">
<h1><b>samefacts</b> <span>${subject}</span></h1>
<nav aria-label="Sections">${shown.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav>
<button type="button" id="theme" aria-pressed="false">Dark</button>
</header>
<main>
${notice && markup`<p class="notice">${notice}</p>`}
${shown.map(({ id, title, body }) => markup`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title" tabindex="-1">${title}</h2>${body}</section>\n`)}
</main>
${Object.entries(data).map(dataElement)}<script type="module">${new Markup(script)}</script>
</body>
</html>
`.text;
}
