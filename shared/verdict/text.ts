// The words that the terminal and the page share.
import { group as groupBy } from 'd3-array';
import { listed } from '../base/words.ts';
import type { Limiter, MemoryLevel } from './evidence.ts';
import type { Verdict } from './verdict.ts';

export const limiterTitles: Record<Limiter, string> = {
  compute: 'Compute',
  matrix: 'Matrix',
  memory: 'Memory',
  cache: 'Cache',
  'local-memory': 'Local memory',
  latency: 'Latency',
  launch: 'Launch',
  unknown: 'Unknown',
};

export const levelTitles: Record<MemoryLevel, string> = {
  slm: 'SLM',
  l1: 'L1',
  l3: 'L3',
  memory: 'Device memory',
  host: 'Host',
};

/** A name that was written for the middle of a sentence, as a label. */
export const asLabel = (name: string): string =>
  name.replace(/^(?:the )?(.)/, (_, first: string) => first.toUpperCase());

export const nothingFound = ({ checked }: Pick<Verdict, 'checked'>): string =>
  checked.length > 0 ? 'Nothing to fix was found.' : '';

/** What was and was not looked at, as sentences. */
export function coverage({ checked, unchecked }: Pick<Verdict, 'checked' | 'unchecked'>): string[] {
  const all = (names: string[]): string => listed(names, 'and', Infinity);
  const lacking = [...groupBy(unchecked, ({ needs }) => needs)].map(
    ([needs, each]) => `${all(each.map(({ what }) => what))} (needs ${needs})`,
  );
  return [
    ...(checked.length > 0 ? [`Checked: ${all(checked)}.`] : []),
    ...(lacking.length > 0 ? [`Not checked: ${lacking.join('; ')}.`] : []),
  ];
}
