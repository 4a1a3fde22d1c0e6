import type { ScalarTag } from 'yaml';
import { exactNumber } from '../../domain/exact-json.ts';
import { parseYaml } from '../../tables/text/parse-yaml.ts';
import { isBase64 } from './recorded-message.ts';

function plain(type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${type}`, default: true, test, resolve };
}

function binary(tag: string): ScalarTag {
  return { tag, resolve: (text, fail) => (isBase64(text) ? Buffer.from(text, 'base64') : fail('this is not base64')) };
}

/**
 * Python and Ruby leave 1e3, 089 and "n" unquoted as text, which one YAML schema or the other would read as a number or
 * as false. So a bare word is text here unless they would write a number that way.
 */
export function parseCassetteYaml(text: string, place: string): Promise<unknown> {
  return parseYaml(text, place, {
    schema: 'failsafe',
    uniqueKeys: false,
    customTags: [
      'null',
      'bool',
      plain('int', /^-?(0|[1-9]\d*)$/, exactNumber),
      plain('float', /^-?\d+\.\d*(e[-+]\d+)?$/i, exactNumber),
      binary('tag:yaml.org,2002:binary'),
      binary('!binary'),
    ],
  });
}
