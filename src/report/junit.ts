import type { Report } from '../analysis/report.ts';
import { checkName } from './content/differences.ts';
import { contrastFinding, SIMULATED, verdicts } from './content/verdicts.ts';
import { warnings } from './content/warnings.ts';
import { type Markup, markup } from './markup.ts';

type Result = 'passed' | 'failure' | 'error' | 'skipped';

interface TestCase {
  name: string;
  result: Result;
  message: string;
}

const BY_STATUS = { pass: 'passed', fail: 'failure', stale: 'error', invalid: 'error' } as const;
const BY_VERDICT = {
  better: 'passed',
  equivalent: 'passed',
  worse: 'failure',
  inconclusive: 'skipped',
  invalid: 'error',
} as const;

function testCases(report: Report): TestCase[] {
  if (report.gate) {
    return report.gate.checks.map((check) => ({
      name: checkName(check),
      result: BY_STATUS[check.status],
      message: check.message,
    }));
  }
  if (report.comparisons.length === 0) {
    const message = verdicts(report)
      .flatMap(({ text, detail }) => [text, ...detail])
      .join(' ');
    return report.configs.map(({ name, valid }) => ({ name, result: valid ? 'passed' : 'error', message }));
  }
  return report.comparisons.map((contrast) => {
    const { text, detail } = contrastFinding(contrast, report.comparisons.length > 1);
    const name = `${contrast.candidate} against ${contrast.baseline}`;
    return { name, result: BY_VERDICT[contrast.verdict], message: [text, ...detail].join(' ') };
  });
}

function testCase({ name, result, message }: TestCase, suite: string): Markup {
  const body =
    result === 'passed'
      ? markup`<system-out>${message}</system-out>`
      : markup`<${result} message="${message}">${message}</${result}>`;
  return markup`    <testcase classname="${suite}" name="${name}" time="0">${body}</testcase>\n`;
}

/** A test case for each check of a gate, or else for each comparison. */
export function renderJunit(report: Report): string {
  const cases = testCases(report);
  const count = (result: Result): number => cases.filter((test) => test.result === result).length;
  const totals = markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const suite = `samefacts.${report.gate ? 'check' : 'compare'}${report.simulated ? '.simulated' : ''}`;
  const properties = Object.entries({
    evidenceDigest: report.recording?.evidenceDigest,
    reproduce: report.reproduce,
  }).map(([name, value]) => value && markup`      <property name="${name}" value="${value}"/>\n`);
  const notices = [...(report.simulated ? [SIMULATED] : []), ...warnings(report)];
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="samefacts" ${totals}>
  <testsuite name="${suite}" ${totals} skipped="${count('skipped')}" time="0">
    <properties>
${properties}    </properties>
${cases.map((test) => testCase(test, suite))}    <system-err>${notices.join('\n')}</system-err>
  </testsuite>
</testsuites>
`.text;
}
