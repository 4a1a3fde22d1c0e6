import { byId } from './dom.js';
import { fromServer } from './study.js';

/** `samefacts view` shows the verdict before it has read the documents, and these parts follow. */
async function addAudits(notice) {
  try {
    const parts = await (await fromServer('audits')).json();
    // The server escaped this markup, as it did the rest of the page.
    for (const [id, html] of Object.entries(parts)) if (byId(id)) byId(id).innerHTML = html;
  } catch (error) {
    notice.textContent = `The evidence was not checked, so warnings may be missing. ${error.message}`;
  }
}

if (byId('auditing')) void addAudits(byId('auditing'));
