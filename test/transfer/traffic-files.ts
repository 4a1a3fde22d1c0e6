import { withRecording } from '../../src/store/recording.ts';
import { tavilyReply } from '../support/loopback.ts';

export const KEY = 'tvly-9fK2mQ7xLp4Rz8Wc1Vb6Nd3H';
export const DOCUMENT = {
  url: 'https://news.example/rates',
  title: 'Zürich holds',
  text: 'The bank held.',
  published: '4 days ago',
};

const pairs = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

export function entry({
  url = 'https://pages.example/',
  json,
  status = 200,
  headers = {},
  content = { text: 'A page.' },
} = {}) {
  return {
    startedDateTime: '2026-02-10T13:00:00+01:00',
    request: {
      method: json ? 'POST' : 'GET',
      url,
      headers: pairs({ ':path': `/?token=${KEY}`, Authorization: `Bearer ${KEY}` }),
      postData: json && { mimeType: 'application/json', text: JSON.stringify(json) },
    },
    response: { status, headers: pairs(headers), content },
  };
}

export const searchEntry = (query, documents = [DOCUMENT], url = 'https://api.tavily.com/search') =>
  entry({ url, json: { query, api_key: KEY }, content: { text: JSON.stringify(tavilyReply(query, documents)) } });

export const har = (...entries) => JSON.stringify({ log: { version: '1.2', entries } });

/** Every exchange of a recording, with its documents and bodies. */
export const contentsOf = (path) =>
  withRecording(path, 'read', (recording) =>
    [...recording.exchanges.all()].map((exchange) => ({
      ...exchange,
      documents: recording.documents.of(exchange),
      asked: recording.exchanges.request(exchange).body,
      body: recording.exchanges.response(exchange).body,
    })),
  );
