import { firstWhere, median, quantile, sum } from '../../base/numbers.ts';
import { formatCount, plural } from '../../base/units.ts';
import type { LaunchContext } from '../context.ts';
import { busyByCore, peaksByCore } from '../cores.ts';
import type { Finding } from '../finding.ts';
import { groupColumn, groupsOf, keepLeast, maskOf } from '../groups.ts';
import { limitFromResources, occupancyOf, peakOf, threadsPerRecord } from '../occupancy.ts';
import { masked, part, valuesOf } from '../order.ts';
import { cyclesAt, type Schedule, type Timing } from '../timing.ts';
import { percent, someOf } from './wording.ts';

/** The share of the device's time that must go unused before it is worth a finding. */
const WORTHWHILE_LOSS = 0.15;
/** Below this share of what should fit, a limit that we do not know sets the size of a wave. */
const NEARLY_FULL = 0.8;
/** Cores never finish together, so their balance gets more room. */
const UNEVEN_LOSS = 0.25;
/**
 * A CPU's runtime wakes a worker for each core at a launch, and those that are up first take the work. Waking takes
 * about 0.1 ms, or a time slice of the scheduler if the core is in use.
 */
const WAKING_CYCLES = { usual: 300_000, longest: 10_000_000 };

export function lastWave(timing: Timing): Finding | null {
  const { table, byStart, start, end, cycles, span } = timing;
  if (!table.core || timing.context.record === 'work-item') return null;
  // No wave lasts longer than the slowest record.
  if (cyclesAt(timing, 1) / span < WORTHWHILE_LOSS) return null;
  const { byEnd } = timing;
  // Summed over cores, so that it does not depend on the alignment. Records of several launches pile up on a core.
  const peak = table.stitched ? peakOf(occupancyOf(timing)) : sum(peaksByCore(timing));
  // A GPU may end a wave's first threads before its last have read their start, so the peak can fall short of a wave.
  const { resources, sharedClock } = timing.context;
  const threadsEach = threadsPerRecord(timing.context);
  const fitting = resources && !sharedClock ? limitFromResources(resources).threads / threadsEach : peak;
  if (byStart.length <= fitting) return null;
  const isFull = peak >= NEARLY_FULL * fitting;
  // Their peak is only near a wave's size, which is too rough for a remainder.
  if (table.stitched && !(isFull && resources)) return null;
  const capacity = isFull ? Math.max(table.stitched ? 0 : peak, fitting) : peak;
  const left = byStart.length % capacity;
  if (!left) return null;

  const last = byStart.subarray(-left);
  const length = median(valuesOf(last, cycles));
  const beginsAt = quantile(valuesOf(last, start), 0.5);
  const loss = ((1 - left / capacity) * length) / span;
  if (loss < WORTHWHILE_LOSS) return null;
  // Threads of uneven length do not run in waves, and keep the device full to the end.
  const endedByThen = firstWhere(0, byEnd.length, (k) => end[byEnd[k]] > beginsAt + length / 2);
  if (byEnd.length - endedByThen > (left + capacity) / 2) return null;

  const waves = Math.ceil(byStart.length / capacity);
  return {
    kind: 'last-wave',
    message: `The last of ${waves} waves is ${percent(left / capacity)} full, which leaves ${percent(loss)} of the device's time unused.`,
    groups: groupsOf(table, last),
    evidence: [
      { label: 'A full wave', value: plural(capacity * threadsEach, 'thread') },
      { label: 'The last wave', value: plural(left * threadsEach, 'thread') },
      { label: 'It lasts', value: `${formatCount(length)} cycles` },
    ],
    advice: 'Launch a whole number of waves, or more and shorter work-groups.',
  };
}

/** An Intel GPU spreads a work-group over several cores, and the work-group's record names only one of them. */
const hidesCores = (context: LaunchContext): boolean =>
  threadsPerRecord(context) > 1 && context.resources?.units !== context.cores;

export function idleCores({ table, context, cores, valid, span }: Timing, repeated: () => Schedule[]): Finding | null {
  if (!table.core || !context.cores || valid.length === 0 || hidesCores(context)) return null;
  if (1 - cores.keys.length / context.cores < WORTHWHILE_LOSS) return null;
  const repeats = repeated();
  const used = Math.max(cores.keys.length, ...repeats.map((run) => run.cores.keys.length));
  if (1 - used / context.cores < WORTHWHILE_LOSS) return null;
  const groups = groupsOf(table, valid).length;
  const areTooFew = groups < context.cores;
  const isOnCpu = context.sharedClock && context.record === 'work-group';
  if (isOnCpu && span < (areTooFew ? WAKING_CYCLES.usual : WAKING_CYCLES.longest)) return null;
  return {
    kind: 'idle-cores',
    message: `${formatCount(context.cores - used)} of ${plural(context.cores, 'core')} ran nothing.`,
    groups: [],
    cores: Array.from(cores.keys),
    confirmed: repeats.length > 0,
    evidence: [
      { label: 'Cores used', value: formatCount(used) },
      { label: 'Work-groups', value: formatCount(groups) },
    ],
    advice: areTooFew
      ? 'Launch more work-groups: a larger global size, or a smaller local size.'
      : 'The launch may be too short to reach every core, or the device may be shared.',
  };
}

/** `explained` are findings that already say why a core finished late. */
export function unevenCores(timing: Timing, repeated: () => Schedule[], explained: Finding[]): Finding | null {
  const { table, cores } = timing;
  if (hidesCores(timing.context)) return null;
  const own = busyByCore(timing);
  if (lossOf(own) < UNEVEN_LOSS) return null;
  const repeats = repeated();
  const others = repeats.map(busyByCore);
  // A core that was preempted is the busiest in one run only, so each is judged by its least busy.
  const busy = own.slice();
  repeats.forEach((run, index) => keepLeast(cores.keys, busy, run.cores.keys, others[index]));
  if (busy.length < 2 || [busy, ...others].some((run) => lossOf(run) < UNEVEN_LOSS)) return null;
  const sorted = busy.toSorted();
  const most = quantile(sorted, 1);
  if (timing.context.sharedClock && most - sorted[0] < WAKING_CYCLES.usual) return null;
  const blamed = explained.flatMap(({ groups }) => groups);
  if (masked(part(cores, busy.indexOf(most)), maskOf(groupColumn(table), blamed)).length > 0) return null;

  const heavy = most * (1 - lossOf(busy) / 2);
  const loaded = Array.from(cores.keys.filter((_, core) => busy[core] > heavy));
  return {
    kind: 'uneven-cores',
    message:
      `Work is spread unevenly: the average core is busy for ${percent(1 - lossOf(busy))} as long as the busiest` +
      (repeats.length > 0 ? '.' : ' (unconfirmed: one run).'),
    groups: [],
    cores: loaded,
    confirmed: repeats.length > 0,
    evidence: [
      { label: 'Busiest cores', value: someOf(loaded) },
      { label: 'Most busy', value: `${formatCount(most)} cycles` },
      { label: 'Least busy', value: `${formatCount(sorted[0])} cycles` },
    ],
    advice: 'More and shorter work-groups let the scheduler even the load.',
  };
}

function lossOf(busy: Float64Array): number {
  return 1 - sum(busy) / busy.length / busy.reduce((a, b) => Math.max(a, b), 0);
}
