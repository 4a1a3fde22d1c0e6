import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { beforeAll, expect, test } from 'vitest';
import { show } from '../../src/commands/show.ts';
import { align } from '../../src/report/html/client/align.js';
import { diffTexts } from '../../src/report/html/client/text-diff.js';
import { renderHtml } from '../../src/report/html.ts';
import { shownBlocks } from '../../src/report/show/shown.ts';
import { renderBlocks } from '../../src/report/terminal/render-blocks.ts';
import { confidenceBias } from '../../src/scoring/confidence-bias.ts';
import { chanceFor } from '../../src/simulation/chance.ts';
import { panelStudy } from './panel-study.ts';

let study;
beforeAll(async () => {
  study = await panelStudy();
  return study.remove;
});

async function printed(config, pick, full = true) {
  const path = study.path('panel.db');
  const { forecasts } = await show(path, { question: 't0' });
  const shown = await show(path, { trial: forecasts.find((one) => one.config === config).trials.find(pick).id });
  const text = renderBlocks(shownBlocks(shown, { path, full, limit: 20 }), { color: false, width: 80 });
  return { text, flat: text.replace(/\s+/g, ' '), trial: shown.trial };
}

test.each([0, 1])('show --trial gives member %i as a conversation, each message once', async (place) => {
  const { text, flat, trial } = await printed('sceptical', ({ member }) => member === place);
  expect(flat).toMatch(
    /\(call 1\).*system You forecast public works\. Doubt.*user .*Orléans.*reply .*tram opening.*search "Orléans tram opening".*\(call 2\).*sent again 3 messages of call 1 user .*mayor promises.*search "Orléans tram permit" \(tavily\): as recorded.*\(call 3\).*reply .*"probability":0\.3/,
  );
  expect(flat.match(/You forecast public works/g)).toHaveLength(1);
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(
    trial.requests
      .at(-1)
      .conversation.messages.map(({ role }) => role)
      .join(' '),
  ).toBe('system user assistant user assistant user');
});

test('a stage shows what it said apart from the blend, and a debate its rounds', async () => {
  const supervisor = await printed('trusting', ({ stage }) => stage === 'supervisor', false);
  expect(supervisor.flat).toMatch(/^Trial \d+: said 0\.41 with medium confidence, which leaves the forecast at 0\.566/);
  expect(supervisor.flat).toMatch(/\[--full has all [\d,]+\]/);
  const debate = await printed('trusting', ({ stage }) => stage === 'debate');
  expect(debate.flat.match(/Round \d, \w+: [\d.]+/g)).toEqual([
    'Round 1, for: 0.80',
    'Round 1, against: 0.40',
    'Round 2, for: 0.70',
    'Round 2, against: 0.50',
  ]);
});

test("a stage's prompt has its diff, however late the change, and white space is spelled out", () => {
  const { document } = parseHTML(renderHtml(study.report, null));
  const texts = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
  expect(texts('#configurations h3')).toEqual(['What changed in the prompt', 'What changed in the supervisor prompt']);
  expect([texts('del'), texts('ins')]).toEqual([
    ['Trust', '·', 'brief'],
    ['Doubt', '↵\n', 'strict'],
  ]);
  expect(texts('#configurations details pre').at(-1)).toMatch(/^Rule 0.*Rule 15.*Be strict\.$/s);
});

test.each([
  ['a\nb', 'a\r\nb', '␍↵\n'],
  ['a b', 'a\u00a0b', '<U+00A0>'],
  ['ab', 'ab ', '·'],
  ['ab', 'a\u200bb', 'a<U+200B>b'],
])('the change from %j to %j can be seen', (before, after, mark) => {
  expect(diffTexts(before, after)[1].filter(({ changed }) => changed)).toEqual([{ text: mark, changed: true }]);
});

test('alignment loses and reorders nothing, and the sides part at their first difference', () => {
  const entry = fc.record({ type: fc.constantFrom('call', 'user', 'reply', 'search', 'result'), text: fc.nat(2) });
  const entries = fc.array(entry, { maxLength: 8 });
  const property = fc.property(entries, entries, entries, (shared, ...ends) => {
    const sides = ends.map((end) => [...shared, ...end]);
    const rows = align(...sides);
    for (const side of [0, 1]) expect(rows.flatMap(({ entries }) => entries[side] ?? [])).toEqual(sides[side]);
    const alike = (index) => sides[0][index] && JSON.stringify(sides[0][index]) === JSON.stringify(sides[1][index]);
    let prefix = 0;
    while (alike(prefix)) prefix++;
    expect([...rows, {}].findIndex(({ same }) => !same)).toBe(prefix);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a search that one side adds stands alone, and what follows lines up again', () => {
  const entries = (words) => words.split(' ').map((word) => ({ type: word.split(':')[0], text: word }));
  const rows = align(entries('search:a call reply:x result:1'), entries('search:a search:b call reply:y result:1'));
  expect(rows.map(({ entries }) => entries.map((entry) => entry?.text ?? '-').join(' '))).toEqual([
    'search:a search:a',
    '- search:b',
    'call call',
    'reply:x reply:y',
    'result:1 result:1',
  ]);
});

test('a calibrated forecaster is seldom called over- or under-confident, and one that is, is', () => {
  const chance = chanceFor('confidence');
  const rateOf = (bias, { size, copies = 1, shift = 0 }) => {
    const favourite = (_, cluster) => {
      const said = 0.5 + chance.uniform() * 0.49;
      return Array(copies).fill({
        chance: said,
        held: Number(chance.uniform() < said + shift),
        cluster: `c${cluster}`,
      });
    };
    const found = Array.from({ length: 1000 }, () => confidenceBias(Array.from({ length: size }, favourite).flat()));
    return found.filter((one) => one.bias === bias).length / 1000;
  };
  for (const world of [{ size: 10 }, { size: 100 }, { size: 12, copies: 8 }])
    expect(rateOf('over', world) + rateOf('under', world)).toBeLessThan(0.06);
  expect(rateOf('over', { size: 100, shift: -0.2 })).toBeGreaterThan(0.9);
  expect(rateOf('under', { size: 100, shift: 0.2 })).toBeGreaterThan(0.9);
});
