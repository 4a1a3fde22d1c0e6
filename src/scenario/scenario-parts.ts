const IMPORT = /\bimport\s+([\w$\s{},*]+?)\s*from\s*['"](\.{1,2}\/[^'"]+)['"](?:\s*(?:with|assert)\s*\{[^}]*\})?;?\s*/g;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<!\S)\/\/.*/g;

/** A scenario file's text, by what it bears on. */
export interface ScenarioParts {
  /** The whole text, less the imports that only give the questions or a rule. Its imports may be the pipeline's. */
  pipeline: string;
  /** Of that, what stands above the default export, less the configurations, which are factors of their own. */
  helpers: string;
  /** The import statements that bring an aggregation rule. */
  rules: string;
}

/** The names that `{ a, b as c }`, `d` or `* as e` bind, as a pattern. */
function boundBy(clause: string): string {
  const names = clause.split(',').flatMap((part) => part.match(/[\w$]+(?=[\s}]*$)/) ?? []);
  return `(?<![\\w$])(?:${names.join('|').replaceAll('$', '\\$')})(?![\\w$])`;
}

/** As in `key: name`, `key: name(2)` or the shorthand `key,`. */
const usesAs = (key: string, name: string): RegExp =>
  new RegExp(`\\b(?:${key})\\s*:\\s*${name}|(?<=[{,]\\s*)(?=${name})(?:${key})(?=\\s*[,}])`, 'g');

/** An import that only gives the questions or a rule is not the pipeline's. Where in doubt, it counts as the pipeline's. */
export function scenarioParts(scenario: string): ScenarioParts {
  const uses = scenario.replace(IMPORT, '').replace(COMMENT, '');
  const rules: string[] = [];
  const pipeline = scenario.replace(IMPORT, (statement, clause: string) => {
    const name = boundBy(clause);
    if (usesAs('aggregation', name).test(uses)) rules.push(statement);
    const otherUses = uses.replace(usesAs('aggregation|questions', name), '');
    return otherUses !== uses && !new RegExp(name).test(otherUses) ? '' : statement;
  });
  const above = pipeline.split(/^\s*(?:export default|module\.exports\s*=)/m)[0] ?? '';
  const helpers = above.replace(/^([ \t]*)(?:export )?(?:const |let )?configs\b.*\{$[\s\S]*?^\1\}.*$/m, '');
  return { pipeline, helpers, rules: rules.join('') };
}
