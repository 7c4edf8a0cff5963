// Conditions as people write them on a command line, and read them in a list.
import { parseInput } from '../protocol/endpoint.ts';
import { ZescopeError } from '../base/errors.ts';
import { parseDuration } from '../base/units.ts';
import { condition, type Condition } from './rule.ts';

const NUMBER = String.raw`(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)`;
const FOR = String.raw`(?: for (\d.*?))?`;

const milliseconds = (text?: string): number => (text ? parseDuration(text) / 1e6 : 0);

const forms: [RegExp, (parts: string[]) => unknown][] = [
  [/^device[ -]lost$/i, () => ({ type: 'device-lost' })],
  [new RegExp(`^throttling${FOR}$`, 'i'), ([duration]) => ({ type: 'throttling', forMs: milliseconds(duration) })],
  [new RegExp(`^(.+) changes by ${NUMBER}$`, 'i'), ([series, by]) => ({ type: 'change', series, by: Number(by) })],
  [
    new RegExp(`^(.+)([<>]=?) ?${NUMBER}${FOR}(?: hysteresis ${NUMBER})?$`, 'i'),
    ([series, operator, value, duration, hysteresis]) => ({
      type: 'threshold',
      series,
      operator,
      value: Number(value),
      forMs: milliseconds(duration),
      hysteresis: Number(hysteresis ?? 0),
    }),
  ],
];

export function parseCondition(text: string): Condition {
  for (const [form, build] of forms) {
    const match = form.exec(text.trim().replace(/\s+/g, ' '));
    if (match) return parseInput(condition, build(match.slice(1)));
  }
  throw new ZescopeError('input', `"${text}" is not a condition.`, {
    fix: 'Write one like "GPU temperature > 90 for 5s hysteresis 3", "GPU temperature changes by 5", "throttling for 1s" or "device lost".',
  });
}

function formatFor(forMs: number): string {
  if (forMs === 0) return '';
  return forMs % 1000 === 0 ? ` for ${forMs / 1000}s` : ` for ${forMs}ms`;
}

export function formatCondition(rule: Condition): string {
  if (rule.type === 'device-lost') return 'device lost';
  if (rule.type === 'throttling') return `throttling${formatFor(rule.forMs)}`;
  if (rule.type === 'change') return `${rule.series} changes by ${rule.by}`;
  const hysteresis = rule.hysteresis > 0 ? ` hysteresis ${rule.hysteresis}` : '';
  return `${rule.series} ${rule.operator} ${rule.value}${formatFor(rule.forMs)}${hysteresis}`;
}
