import { median, product } from '../../../shared/base/numbers.ts';
import { durationsOf } from '../../../shared/threads/records.ts';
import { valuesOf } from '../../../shared/threads/order.ts';
import { groupCount, type Geometry } from '../arguments/geometry.ts';
import { SCALARS, viewOf } from '../arguments/scalars.ts';
import type { Meaning, TimingPlan } from '../arguments/timing.ts';
import type { Columns } from './read-records.ts';

const bitCount = (mask: number): number => mask.toString(2).replaceAll('0', '').length;

/** Numbers the distinct keys from 0, in their order. */
function ranked(keys: Float64Array): Uint32Array {
  const ranks = new Map([...new Set(keys)].sort((a, b) => a - b).map((key, rank) => [key, rank]));
  return new Uint32Array(keys.length).map((_, at) => ranks.get(keys[at])!);
}

/** No counter runs faster. */
export const MAX_CYCLES_PER_NS = 10;

type Times = Pick<Columns, 'start' | 'end'>;

/** A buffer may have room for more records than the kernel writes. */
export const writtenCount = ({ start, end }: Times): number =>
  Math.max(start.findLastIndex(Boolean), end.findLastIndex(Boolean)) + 1;

/** What a record stands for, going by how many there are. */
export function recordKind(times: Times, geometry: Geometry): 'work-group' | 'work-item' | 'thread' {
  const count = times.start.length;
  if (count === groupCount(geometry)) return 'work-group';
  return count === product(geometry.global) && writtenCount(times) > count / 2 ? 'work-item' : 'thread';
}

/** Records with no group of their own are taken to lie in the order of their linear ids. */
function impliedGroups(times: Times, geometry: Geometry): Uint32Array | undefined {
  const kind = recordKind(times, geometry);
  if (kind === 'thread') return undefined;
  const { global, local } = geometry;
  const groupOf = (item: number, axis = 0): number =>
    axis === global.length
      ? 0
      : Math.floor((item % global[axis]) / local[axis]) +
        (global[axis] / local[axis]) * groupOf(Math.floor(item / global[axis]), axis + 1);
  return new Uint32Array(times.start.length).map((_, at) => (kind === 'work-group' ? at : groupOf(at)));
}

/** A core whose 32-bit times lie at both ends of their range saw them wrap. */
function unwrap({ start, end }: Times, core?: Uint32Array): void {
  const late = new Set<number | undefined>();
  start.forEach((time, at) => time >= 3n << 30n && end[at] && late.add(core?.[at]));
  for (const column of [start, end]) {
    column.forEach((time, at) => time && time < 1n << 30n && late.has(core?.[at]) && (column[at] += 1n << 32n));
  }
}

/** Turns the buffers of a kernel that times itself into columns. */
export function readOwnRecords(buffers: Record<string, Uint8Array>, plan: TimingPlan, geometry: Geometry): Columns {
  const { count, fields } = plan;

  function wide(meaning: Meaning): BigUint64Array | undefined {
    const field = fields[meaning];
    if (!field) return undefined;
    const { get, size, range } = SCALARS[field.scalar];
    const view = viewOf(buffers[field.buffer]);
    return new BigUint64Array(count).map((_, at) => {
      const value = get(view, at * field.stride + field.offset);
      if (range) return BigInt.asUintN(8 * size, BigInt(value));
      return Number.isFinite(value) && value > 0 ? BigInt(Math.round(Number(value))) : 0n;
    });
  }

  function narrow(meaning: Meaning): Uint32Array | undefined {
    const values = wide(meaning);
    return values && Uint32Array.from(values, Number);
  }

  // Each of Intel's ids counts within the level above, so only together do they name a core.
  const levels = (['slice', 'dualSubslice', 'subslice', 'core'] as const)
    .map(narrow)
    .filter((level) => level !== undefined);
  const core =
    levels.length > 1
      ? ranked(new Float64Array(count).map((_, at) => levels.reduce((key, level) => key * 2 ** 13 + level[at], 0)))
      : levels.at(0);
  const cycles = wide('cycles');
  const start = wide('start') ?? new BigUint64Array(count);
  const end =
    (fields.start && wide('end')) ??
    start.map((time, at) => BigInt(BigInt.asIntN(64, cycles![at]) > 0n) * cycles![at] + time);
  const groups = groupCount(geometry);
  if (count > groups && writtenCount({ start, end }) === groups)
    return readOwnRecords(buffers, { ...plan, count: groups }, geometry);
  if (fields.start && /^u?int$/.test(fields.start.scalar)) unwrap({ start, end }, core);
  return {
    start,
    end,
    group: narrow('group') ?? impliedGroups({ start, end }, geometry),
    slice: narrow('slice'),
    core: core ?? narrow('hardwareThread'),
    slot: narrow('slot') ?? (core && narrow('hardwareThread')),
    ticket: narrow('ticket'),
    lanes: narrow('lanes') ?? narrow('mask')?.map(bitCount),
  };
}

/** Why readings of the cycle counter cannot lie in a layout that the code did not show. */
export function contradiction(
  times: Times,
  { fields }: TimingPlan,
  geometry: Geometry,
  launchNs: number,
): string | undefined {
  const { valid, cycles } = durationsOf(times);
  // The margin is for a simulated device, whose launch time may be modelled.
  if (median(valuesOf(valid, cycles)) > 100 * MAX_CYCLES_PER_NS * launchNs)
    return 'its records last far longer than the launch did';
  if (!fields.start || fields.start.buffer !== fields.end?.buffer) return undefined;
  const written = writtenCount(times);
  const [groups, items] = [groupCount(geometry), product(geometry.global)];
  if (written === groups || written === items) return undefined;
  if (2 * written === groups || 2 * written === items) {
    return `${fields.start.buffer} holds one value for each ${2 * written === groups ? 'work-group' : 'work-item'}, and not a pair`;
  }
  const backwards = times.start.filter((start, at) => start >= times.end[at] && times.end[at] > 0n).length;
  return backwards > written / 4 ? `${backwards} of its ${written} records do not end after they start` : undefined;
}
