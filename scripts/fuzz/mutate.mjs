// Ways to spoil a sample: by its bytes, by its syntax, by the types in its JSON, and by repeating a piece at length.
const TOKENS = [
  ...'"\',;|\t\n\r\\{}[]:#&*!%<>=/-.0 ',
  ...['\0', '\ufeff', '\u202e', '😀', '\\u', '\\ud800', '1e999', '__proto__', 'NaN', '```', '/*', '//', '---\n', '- '],
  ...[
    '&a ',
    '*a',
    '<<: ',
    '!!binary ',
    '? ',
    'data: ',
    '\n\n',
    '%zz',
    'https://',
    '9999-99-99',
    '99999999999999999999',
  ],
];
const VALUES = [null, true, -1, 0.5, 1e308, '', 'x', '\ud800', [], {}, [null], [[]], { toString: 1 }, { length: 1e9 }];
const LONG_RUN = 30_000;

function withOddValue(value, chance) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || chance.uniform() < 0.1) return chance.pick(VALUES);
  const key = chance.pick(keys);
  value[key] = chance.uniform() < 0.1 ? undefined : withOddValue(value[key], chance);
  return value;
}

function mutateOnce(bytes, chance) {
  const at = Math.floor(chance.uniform() * bytes.length);
  const span = 1 + Math.floor(chance.uniform() ** 3 * 40);
  const splice = (insert, removed = 0) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(insert), bytes.subarray(at + removed)]);
  const roll = chance.uniform();
  if (roll < 0.45) {
    const lines = /^\{.*\n\{/.test(bytes.toString()) ? bytes.toString().split('\n') : [bytes.toString()];
    const line = Math.floor(chance.uniform() * lines.length);
    try {
      return Buffer.from(lines.with(line, JSON.stringify(withOddValue(JSON.parse(lines[line]), chance))).join('\n'));
    } catch {
      return splice(chance.pick(TOKENS), span);
    }
  }
  if (roll < 0.7) return splice(chance.pick(TOKENS));
  if (roll < 0.8) return splice('', span);
  if (roll < 0.88) return splice([Math.floor(chance.uniform() * 256)], 1);
  if (roll < 0.93) return bytes.subarray(0, at);
  if (roll < 0.97) return splice(Buffer.alloc(span * 3, bytes.subarray(at, at + span).toString() || ' '));
  return splice(
    Buffer.alloc(LONG_RUN, chance.pick([chance.pick(TOKENS), bytes.subarray(at, at + span).toString() || ' '])),
  );
}

export function mutate(sample, chance) {
  let bytes = mutateOnce(Buffer.from(sample), chance);
  while (chance.uniform() < 0.4) bytes = mutateOnce(bytes, chance);
  return bytes;
}
