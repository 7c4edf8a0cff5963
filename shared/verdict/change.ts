// Why a kernel's time changed. Shares mislead here: one grows when the whole shrinks, though its time stays the same.
import { greatest } from 'd3-array';
import { formatBytes, formatDuration, formatNumber } from '../base/units.ts';
import { listed } from '../base/words.ts';
import type { KernelFigures } from './evidence.ts';
import { formatSpeedup } from './format.ts';
import { rankedStalls, stallReasons } from './stall-reasons.ts';
import { asLabel, levelTitles } from './text.ts';

/** Of the longer time: a part that moves by less has stayed the same. */
const LEVEL = 0.03;
/** Bytes are worth a word if they change by this factor. */
const NOTABLE_FACTOR = 1.5;

export interface Moved {
  name: string;
  unit: 'ns' | 'bytes';
  base: number;
  candidate: number;
}

export interface ExplainedChange {
  /** The base's time over the candidate's. */
  speedup: number;
  message: string;
  /** For one launch, the largest change first. They overlap, so they do not add up. */
  times: Moved[];
  bytes: Moved[];
}

type Parts = [name: string, value: number | null | undefined][];

function timesOf({ timeNs, units = [], activity = {} }: KernelFigures): Parts {
  const { stalled, active } = activity;
  const shares: Parts = [
    ['time stalled', stalled],
    ['time idle', stalled === undefined || active === undefined ? undefined : Math.max(0, 1 - stalled - active)],
    ...rankedStalls(activity).map(({ reason, share }): Parts[0] => [
      `time waiting for ${stallReasons[reason].name}`,
      share,
    ]),
    ...units.map(({ name, utilization }): Parts[0] => [`time in ${name}`, utilization]),
  ];
  return shares.map(([name, share]) => [name, share && share * timeNs]);
}

const bytesOf = ({ traffic = [], code }: KernelFigures): Parts => [
  ['spills of each thread', code?.spillBytes],
  ...traffic.flatMap(({ level, readBytes, writtenBytes }): Parts => [
    [`${levelTitles[level]} reads`, readBytes],
    [`${levelTitles[level]} writes`, writtenBytes],
  ]),
];

const sizeOf = ({ base, candidate }: Moved): number => Math.abs(candidate - base);

function paired(before: Parts, after: Parts, unit: Moved['unit']): Moved[] {
  const later = new Map(after);
  return before
    .flatMap(([name, base]) => {
      const candidate = later.get(name);
      return typeof base === 'number' && typeof candidate === 'number' && base + candidate > 0
        ? { name, unit, base, candidate }
        : [];
    })
    .sort((a, b) => sizeOf(b) - sizeOf(a));
}

function describe({ name, unit, base, candidate }: Moved): string {
  const format = unit === 'ns' ? formatDuration : formatBytes;
  return `${name} ${candidate < base ? 'fell' : 'rose'} from ${format(base)} to ${format(candidate)}`;
}

function sentences(whole: Moved, times: Moved[], bytes: Moved[]): string[] {
  const noise = LEVEL * Math.max(whole.base, whole.candidate);
  if (sizeOf(whole) < noise)
    return [`A launch took ${formatDuration(whole.base)} before and ${formatDuration(whole.candidate)} after.`];
  const isFaster = whole.candidate < whole.base;
  const alike = ({ base, candidate }: Moved): boolean => candidate < base === isFaster;
  const causes = times.filter((time) => alike(time) && sizeOf(time) >= Math.max(noise, sizeOf(whole) / 4)).slice(0, 2);
  const steady = greatest(
    times.filter((time) => sizeOf(time) < noise && time.base > 3 * noise),
    ({ base }) => base,
  );
  const factorOf = ({ base, candidate }: Moved): number => Math.max(base / candidate, candidate / base);
  const most = Math.max(...bytes.map(sizeOf));
  const traffic = bytes.filter(
    (each) =>
      alike(each) && factorOf(each) >= NOTABLE_FACTOR && (sizeOf(each) >= most / 10 || factorOf(each) === Infinity),
  );
  const gain = isFaster
    ? `${formatSpeedup(whole.base / whole.candidate)} as fast`
    : `${formatNumber(whole.candidate / whole.base, 3)} times as long`;
  return [
    `${describe(whole)}, which is ${gain}.`,
    causes.length > 0 ? `${listed(causes.map(describe))}.` : 'None of the times that were counted moved with it.',
    ...(steady ? [`${steady.name} stayed at about ${formatDuration(steady.candidate)}.`] : []),
    ...(traffic.length > 0
      ? [
          `${listed(
            traffic
              .toSorted((a, b) => factorOf(b) - factorOf(a))
              .slice(0, 2)
              .map(describe),
          )}.`,
        ]
      : []),
  ];
}

/** Undefined if the two have no figure in common. */
export function explainChange(base: KernelFigures, candidate: KernelFigures): ExplainedChange | undefined {
  const times = paired(timesOf(base), timesOf(candidate), 'ns');
  const bytes = paired(bytesOf(base), bytesOf(candidate), 'bytes');
  if (times.length + bytes.length === 0) return undefined;
  const whole: Moved = { name: 'the time of a launch', unit: 'ns', base: base.timeNs, candidate: candidate.timeNs };
  const labelled = (moved: Moved): Moved => ({ ...moved, name: asLabel(moved.name) });
  return {
    speedup: base.timeNs / candidate.timeNs,
    message: sentences(whole, times, bytes)
      .map((text) => text[0].toUpperCase() + text.slice(1))
      .join(' '),
    times: [whole, ...times].map(labelled),
    bytes: bytes.map(labelled),
  };
}
