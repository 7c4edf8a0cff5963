// A comparison for a pull request's page, and for a CI system's test view.
import { printable } from '../base/words.ts';
import type { Comparison } from './comparison.ts';
import { describeSide, explanationsOf, kernelTable, reasonFor, remarksOn, traceTables } from './text.ts';

const markdown = (text: string): string => printable(text.replace(/\s+/g, ' ')).replace(/[\\`*_[\]<>|&~$@#]/g, '\\$&');
const xml = (text: string): string =>
  printable(text)
    .replace(/[\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

export function markdownReport(comparison: Comparison): string {
  const line = (cells: string[]): string => `| ${cells.map(markdown).join(' | ')} |`;
  const tables = [...traceTables(comparison), kernelTable(comparison)]
    .filter(({ rows }) => rows.length > 0)
    .map(({ header, rows }) => [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n'));
  const facts = [
    `Base: ${describeSide(comparison.base)}`,
    `New: ${describeSide(comparison.candidate)}`,
    ...remarksOn(comparison),
  ];
  const parts = [
    `## zescope compare: ${comparison.verdict}`,
    markdown(comparison.reason),
    ...tables,
    ...explanationsOf(comparison).map(({ name, message }) => markdown(`${name}: ${message}`)),
    facts.map((fact) => `- ${markdown(fact)}`).join('\n'),
  ];
  return `${parts.join('\n\n')}\n`;
}

export function markdownFailure(message: string): string {
  return `## zescope compare: failed\n\n${markdown(message)}\n`;
}

interface TestCase {
  name: string;
  outcome?: 'failure' | 'skipped' | 'error';
  message: string;
}

function junit(cases: TestCase[]): string {
  const count = (wanted: TestCase['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const totals = `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`;
  const lines = cases.map(({ name, outcome, message }) => {
    const body = outcome ? `<${outcome} message="${xml(message)}"/>` : `<system-out>${xml(message)}</system-out>`;
    return `    <testcase classname="zescope.compare" name="${xml(name)}">${body}</testcase>`;
  });
  const suite = [`  <testsuite name="zescope compare" ${totals}>`, ...lines, '  </testsuite>'];
  return ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>', ...suite, '</testsuites>', ''].join('\n');
}

const outcomes = { pass: undefined, regression: 'failure', inconclusive: 'skipped' } as const;

/** One test for the verdict and, where there are several kernels, one for each. */
export function junitReport(comparison: Comparison): string {
  const { verdict, reason, kernels, threshold, candidate } = comparison;
  const whole = {
    name: candidate.name,
    outcome: outcomes[verdict],
    message: [reason, ...remarksOn(comparison)].join('\n'),
  };
  const each = kernels.map((kernel) => ({
    name: kernel.name,
    // A kernel cannot fail a comparison that as a whole has not.
    outcome: outcomes[kernel.verdict === 'regression' && verdict !== 'regression' ? 'inconclusive' : kernel.verdict],
    message: reasonFor(kernel, threshold),
  }));
  return junit([whole, ...(each.length > 1 ? each : [])]);
}

export function junitFailure(name: string, message: string): string {
  return junit([{ name, outcome: 'error', message }]);
}
