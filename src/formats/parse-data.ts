export { parseHandwrittenJson, parseJson } from './parse-json.ts';
export { parseYaml } from './parse-yaml.ts';
