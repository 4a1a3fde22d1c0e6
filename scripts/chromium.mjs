// The system's Chromium, for the report's browser tests, benchmark and screenshot. playwright-core downloads none.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function chromiumPath() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
}

export function launchChromium() {
  const executablePath = chromiumPath();
  if (!executablePath) throw new Error('Chromium is not on PATH. On Debian: apt-get install chromium');
  return chromium.launch({ executablePath });
}
