// A rough model of a GPU's time. It ranks findings and bounds their gains, until an experiment measures them.
import { group as groupBy, max } from 'd3-array';
import { sumOf } from '../base/numbers.ts';
import { AT_THE_LIMIT } from './bottleneck.ts';
import type { KernelEvidence } from './evidence.ts';
import type { Access, Executed, ExecutedLine, Machine, SlowOperation } from './executed.ts';

export const WORD_BYTES = 4;
const LINE_BYTES = 64;
/** The mix counts an access's address as written, where a compiler folds it into the access. */
const ADDRESS_INSTRUCTIONS = 3;
/** In multiply-adds. A double that mixes with floats is also converted, at an eighth of their rate. */
const COST = { conversion: 8, 'integer division': 20, division: 8, function: 25, fastFunction: 8 };
/** In clocks. A wait for memory is shared by the few reads that a thread has in flight. */
const CLOCKS = { instruction: 2, access: 8, memory: 125, barrier: 2, group: 1 };
/** The units of the shared cache, and the neighbouring words that each serves in turn. */
const [ATOMIC_UNITS, ATOMIC_WORDS] = [32, 32];
export const LAUNCH_SECONDS = 2e-6;
/** A kernel that takes more than this many times the model's time spends the rest on something else. */
const MAX_SLACK = 4;
/** A change that leaves more than this share of the model's time gets no credit for what the model misses. */
const MINOR = 0.8;
/** One that leaves less than this share removes what the kernel spends its time on. */
const LITTLE = 0.25;

/** What one launch asks of each part of a GPU. */
export interface Demand {
  /** Arithmetic issued by sub-groups, in multiply-adds. */
  instructions: number;
  /** Through the unit that serves both L1 and local memory. */
  passes: number;
  /** To and from device memory, if the caches miss nothing twice. */
  memoryBytes: number;
  /** Writes go through to the shared cache, each in whole blocks. */
  writtenBytes: number;
  /** Of the atomics that queue for one unit of that cache. */
  atomicTurns: number;
  barriers: number;
  groups: number;
  /** The hardware threads that run at once, and the clusters that they are on. */
  resident: number;
  clusters: number;
}

export type Modelled = KernelEvidence & { executed: Executed };
export const hasModel = (evidence: KernelEvidence): evidence is Modelled => evidence.executed !== undefined;

export const passBytes = ({ banks }: Machine): number => banks * WORD_BYTES;

export function passesOf(access: Access, machine: Machine): number {
  const { space, issues, bytes, cacheLines, strideBytes, bankConflicts, contention } = access;
  if (space === 'private') return issues * (strideBytes === null ? machine.width / 2 : 1);
  if (space === 'local') {
    const queued = contention ? issues * (contention.lanesPerAddress - 1) : 0;
    return Math.max(issues, strideBytes === 0 ? 0 : bytes / passBytes(machine)) + bankConflicts + queued;
  }
  const areApart = !access.isShaped && (strideBytes === null || Math.abs(strideBytes) >= passBytes(machine));
  return Math.max(issues, areApart ? cacheLines : (cacheLines * LINE_BYTES) / passBytes(machine));
}

/** No buffer comes from device memory, or goes to it, more than once. */
export function memoryBytesOf({ accesses, buffers }: Executed, direction: 'read' | 'write'): number {
  const moving = accesses.filter((one) => one.space === 'global' && [direction, 'atomic'].includes(one.direction));
  return sumOf([...groupBy(moving, ({ buffer }) => buffer)], ([name, own]) =>
    Math.min(buffers[name]?.bytes ?? 0, LINE_BYTES * sumOf(own, ({ cacheLines }) => cacheLines)),
  );
}

export function atomicTurnsOf({ space, contention, lanes, blocks, issues }: Access): number {
  if (space !== 'global' || !contention) return 0;
  const { hottestShare, addresses, lanesPerAddress } = contention;
  return Math.max(
    lanes * hottestShare,
    blocks * Math.min(1, ATOMIC_WORDS / addresses),
    (issues * lanesPerAddress) / ATOMIC_UNITS,
  );
}

export const isFunction = ({ operation }: SlowOperation): boolean => !operation.endsWith('division');

export const slowCost = (slow: SlowOperation): number =>
  slow.issues * (isFunction(slow) ? COST.function : COST[slow.operation as keyof typeof COST]);

export const fastCost = (slow: SlowOperation): number => slow.issues * (isFunction(slow) ? COST.fastFunction : 1);

export const holdsDoubles = ({ buffers }: Executed): boolean =>
  Object.values(buffers).some((buffer) => buffer?.type.startsWith('double'));

/** Beyond that of the same line in floats. */
export function fp64Cost({ flopsFp64 }: ExecutedLine, executed: Executed): number {
  const { width, fp64Cost: cost } = executed.machine;
  return (flopsFp64 / 2 / width) * (cost - 1 + (holdsDoubles(executed) ? 0 : COST.conversion));
}

export function demandOf({ executed, threadSlots, resident, code }: Modelled): Demand {
  const { machine, accesses, arithmetic, flops, lines, slowMath, groups, subGroups } = executed;
  const shared = accesses.filter(({ space }) => space !== 'private');
  const addressing = ADDRESS_INSTRUCTIONS * sumOf(shared, ({ issues }) => issues);
  const writes = accesses.filter(({ space, direction }) => space === 'global' && direction !== 'read');
  return {
    instructions:
      Math.max(arithmetic - addressing, flops / 2 / machine.width) +
      sumOf(slowMath, slowCost) +
      sumOf(lines, (line) => fp64Cost(line, executed)),
    passes: sumOf(code?.privateBytes === 0 ? shared : accesses, (access) => passesOf(access, machine)),
    memoryBytes: memoryBytesOf(executed, 'read') + memoryBytesOf(executed, 'write'),
    writtenBytes: machine.blockBytes * sumOf(writes, ({ blocks }) => blocks),
    atomicTurns: sumOf(accesses, atomicTurnsOf),
    barriers: sumOf(lines, ({ barriers }) => barriers),
    groups,
    // Without a device's slots, the stand-in is taken to be full.
    resident: threadSlots ? Math.min(subGroups, resident?.threads ?? threadSlots) : Infinity,
    clusters: threadSlots ? Math.min(groups, machine.clusters) : machine.clusters,
  };
}

/** The parts work side by side, so the longest counts most: their times are added as the sides of a right angle are. */
export function secondsFor(demand: Demand, machine: Machine): number {
  const { instructions, passes, memoryBytes, writtenBytes, atomicTurns, barriers, groups } = demand;
  const { width, clockHz } = machine;
  const used = demand.clusters / machine.clusters;
  const waits =
    CLOCKS.instruction * instructions +
    CLOCKS.access * Math.min(passes, instructions + barriers) +
    (CLOCKS.memory * memoryBytes) / (2 * WORD_BYTES * width);
  return Math.hypot(
    (2 * instructions * width) / (machine.flopsPerSecond * used),
    (passes * passBytes(machine)) / (machine.localBytesPerSecond * used) +
      (CLOCKS.barrier * barriers) / (clockHz * demand.clusters),
    Math.max(memoryBytes, writtenBytes) / machine.bytesPerSecond,
    atomicTurns / clockHz,
    (CLOCKS.group * groups) / clockHz,
    waits / (demand.resident * clockHz),
  );
}

/** The least that the kernel could take after a change, by the ceilings that no change of this kind lifts. */
function floorSeconds({ executed: { machine, flops }, timeNs }: Modelled, before: Demand, after: Demand): number {
  // Buffers that fit in the caches are read faster than device memory gives.
  const bytesPerSecond = Math.max(machine.bytesPerSecond, (before.memoryBytes * 1e9) / timeNs);
  return max([after.memoryBytes / bytesPerSecond, flops / machine.flopsPerSecond, LAUNCH_SECONDS])!;
}

type Change = (demand: Demand) => Partial<Demand>;

/** How many times as fast the kernel could be after a change. `unseen` adds what the mix misses and the change removes. */
export function gainFrom(evidence: Modelled, change: Change, unseen?: Change, mostSlack = MAX_SLACK): number {
  const { machine } = evidence.executed;
  const seen = demandOf(evidence);
  const [demand, changed] = [unseen, change].map((each) => ({ ...seen, ...each?.(seen) }));
  const [before, after] = [demand, changed].map((each) => secondsFor(each, machine));
  if (!(after > 0 && after < before)) return 1;
  if (!machine.isMeasured) return before / after;
  const seconds = evidence.timeNs / 1e9;
  const slack = Math.min(seconds / before, mostSlack);
  const kept = slack > 1 ? slack ** Math.min(1, after / before / MINOR) : slack;
  const most = seconds / floorSeconds(evidence, demand, changed);
  return most < 1 / AT_THE_LIMIT ? 1 : Math.min(most, seconds / (seconds - slack * before + kept * after));
}

/** The gain if some accesses were as `mend` gives them. */
export function gainFromMending(evidence: Modelled, chosen: Access[], mend: (access: Access) => Access): number {
  const accesses = evidence.executed.accesses.map((access) => (chosen.includes(access) ? mend(access) : access));
  const { instructions: _, ...mended } = demandOf({ ...evidence, executed: { ...evidence.executed, accesses } });
  // The mix sees only a sub-group's own lanes make an exchange fail. On a GPU all its threads do, without limit.
  const isQueue = chosen.some((access) => atomicTurnsOf(access) > 0);
  const seen = demandOf(evidence);
  const [before, after] = [seen, { ...seen, ...mended }].map((each) => secondsFor(each, evidence.executed.machine));
  return gainFrom(evidence, () => mended, undefined, isQueue && after < LITTLE * before ? Infinity : MAX_SLACK);
}

/** The gain if every cluster and slot had a thread. A short launch gains little, as it must still start. */
export function gainFromFilling({ threadSlots = Infinity, ...evidence }: Modelled): number {
  const { machine } = evidence.executed;
  const demand = demandOf({ ...evidence, threadSlots });
  const full = { ...demand, resident: threadSlots, clusters: machine.clusters };
  return (LAUNCH_SECONDS + secondsFor(demand, machine)) / (LAUNCH_SECONDS + secondsFor(full, machine));
}
