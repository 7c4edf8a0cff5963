// The words that the terminal and the page share.
import { group as groupBy } from 'd3-array';
import { listed } from '../base/words.ts';
import type { Bottleneck } from './bottleneck.ts';
import type { FlopRate, KernelFigures, Limiter, MemoryLevel } from './evidence.ts';
import { formatRate } from './format.ts';
import { rankedStalls, stallReasons } from './stall-reasons.ts';
import type { Verdict } from './verdict.ts';

const MIN_STALL = 0.01;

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

export const findingTitle = ({ kind }: { kind: string }): string =>
  asLabel(kind.replace(/simd|fp64/, (word) => word.toUpperCase()).replaceAll('-', ' '));

export const formatFlops = ({ perSecond, isUpperBound }: FlopRate): string =>
  `${isUpperBound ? 'up to ' : ''}${formatRate(perSecond, 'FLOP/s')}`;

export function activityShares({ activity = {} }: KernelFigures): { label: string; share: number }[] {
  const { occupancy, active, stalled } = activity;
  const states = Object.entries({ Occupancy: occupancy, Active: active, Stalled: stalled });
  return [
    ...states.flatMap(([label, share]) => (share === undefined ? [] : { label, share })),
    ...rankedStalls(activity)
      .filter(({ share }) => share >= MIN_STALL)
      .map(({ reason, share }) => ({ label: `Waiting for ${stallReasons[reason].name}`, share })),
  ];
}

/** Whether some unit is nearly full, so that having no findings is good news. */
export const isNearCeiling = ({ limiter }: Bottleneck): boolean => !['latency', 'launch', 'unknown'].includes(limiter);

/** Whether it is about the measurement, and not about the kernel. */
export const isAboutMeasuring = ({ kind }: { kind: string }): boolean =>
  ['probe-cost', 'invalid-records'].includes(kind);

/** Empty if something was found, or nothing was checked. */
export function nothingFound({ checked, bottleneck, findings }: Omit<Verdict, 'figures' | 'unchecked'>): string {
  if (checked.length === 0 || !findings.every(isAboutMeasuring)) return '';
  return isNearCeiling(bottleneck) ? 'Nothing to fix was found.' : 'No cause was found in what could be checked.';
}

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
