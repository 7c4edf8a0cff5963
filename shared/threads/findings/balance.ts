import { quantile } from '../../numbers.ts';
import { formatCount, plural } from '../../units.ts';
import { busyCycles } from '../cores.ts';
import type { Finding } from '../finding.ts';
import { groupsOf, recordsOf } from '../groups.ts';
import { edgesOf, peakOf } from '../occupancy.ts';
import { part, sortedValues } from '../order.ts';
import type { Timing } from '../timing.ts';
import { COLD } from './cold-caches.ts';
import { percent, someOf } from './wording.ts';

/** The share of the device's time that must go unused before it is worth a finding. */
const WORTHWHILE_LOSS = 0.15;
/** Cores never finish together, so their balance gets more room. */
const UNEVEN_LOSS = 0.25;

export function lastWave(timing: Timing): Finding | null {
  const { table, byStart, cores, start, end, cycles, span } = timing;
  if (!table.core || timing.context.record === 'work-item') return null;
  // Summed over cores, so that it does not depend on the alignment.
  const capacity = cores.keys.reduce((sum, _, core) => sum + peakOf(edgesOf(timing, part(cores, core))), 0);
  const left = byStart.length % capacity;
  if (!left) return null;

  const last = byStart.subarray(-left);
  const length = quantile(sortedValues(last, cycles), 0.5);
  const beginsAt = quantile(sortedValues(last, start), 0.5);
  const loss = ((1 - left / capacity) * length) / span;
  if (loss < WORTHWHILE_LOSS) return null;
  // Threads of uneven length do not run in waves, and keep the device full to the end.
  if (byStart.filter((i) => end[i] > beginsAt + length / 2).length > (left + capacity) / 2) return null;

  const waves = Math.ceil(byStart.length / capacity);
  return {
    kind: 'last-wave',
    message: `The last of ${waves} waves is ${percent(left / capacity)} full, which leaves ${percent(loss)} of the device's time unused.`,
    groups: groupsOf(table, last),
    evidence: [
      { label: 'A full wave', value: plural(capacity, 'thread') },
      { label: 'The last wave', value: plural(left, 'thread') },
      { label: 'It lasts', value: `${formatCount(length)} cycles` },
    ],
    advice: 'Launch a whole number of waves, or more and shorter work-groups.',
  };
}

export function idleCores({ table, context, cores, valid }: Timing, repeats: Timing[]): Finding | null {
  if (!table.core || !context.cores || valid.length === 0) return null;
  const used = Math.max(cores.keys.length, ...repeats.map((run) => run.cores.keys.length));
  if (1 - used / context.cores < WORTHWHILE_LOSS) return null;
  const groups = groupsOf(table, valid).length;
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
    advice:
      groups < context.cores
        ? 'Launch more work-groups: a larger global size, or a smaller local size.'
        : 'The launch may be too short to reach every core, or the device may be shared.',
  };
}

/** `explained` are findings that already say why a core finished late. */
export function unevenCores(timing: Timing, repeats: Timing[], explained: Finding[]): Finding | null {
  const { table, valid, cores } = timing;
  const runs = [timing, ...repeats].map(busyByCore);
  // A core that was preempted is the busiest in one run only, so each is judged by its least busy.
  const busy = Float64Array.from(cores.keys, (core) => Math.min(...runs.map((run) => run.get(core) ?? Infinity)));
  const everyRun = [busy, ...runs.map((run) => Float64Array.from(run.values()))];
  if (busy.length < 2 || everyRun.some((run) => lossOf(run) < UNEVEN_LOSS)) return null;
  const sorted = busy.toSorted();
  const most = quantile(sorted, 1);
  if (timing.context.sharedClock && most - sorted[0] < COLD.cycles) return null;
  const busiest = cores.keys[busy.indexOf(most)];
  const blamed = explained.flatMap(({ groups }) => groups);
  if (recordsOf(table, valid, blamed).some((i) => table.core?.[i] === busiest)) return null;

  const loaded = Array.from(cores.keys.filter((_, core) => busy[core] > most * (1 - lossOf(busy) / 2)));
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

function busyByCore(timing: Timing): Map<number, number> {
  return new Map(Array.from(timing.cores.keys, (core, index) => [core, busyCycles(timing, part(timing.cores, index))]));
}

function lossOf(busy: Float64Array): number {
  return 1 - busy.reduce((sum, value) => sum + value, 0) / busy.length / busy.reduce((a, b) => Math.max(a, b), 0);
}
