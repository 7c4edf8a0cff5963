// From Intel's counters to the evidence for a verdict.
import { group as groupBy, greatest } from 'd3-array';
import { sumOf } from '../../base/numbers.ts';
import { formatDuration, formatPercent } from '../../base/units.ts';
import { listed } from '../../base/words.ts';
import { plainName } from '../../counters/near-matches.ts';
import type { Activity, CodeFacts, Events, KernelEvidence, StallReason, Traffic, UnitLoad } from '../evidence.ts';
import { designs, familyOf, type DeviceHints } from './hardware.ts';
import { loadsOf } from './loads.ts';
import { LINE_BYTES } from './memory.ts';
import { Reading, firstOf, type CounterPass } from './pass.ts';
import { xveCount } from './pipes.ts';

/** A query that lasts this many times as long as its kernel is mostly of something else. */
const DWARFED = 2;
const DILUTED = 1.1;
/** With no other clock to go by: the share of a query in which the kernel's threads must be there. */
const MIN_PRESENCE = 0.05;

const STALL_COUNTERS: Record<StallReason, string> = {
  sbid: 'sbid',
  send: 'sendwr',
  alu: 'aluwr',
  pipe: 'pipestall',
  barrier: 'barrier',
  control: 'control',
  fetch: 'instfetch',
  other: 'other',
};

export interface CounterContext {
  /** Of one launch, by the device's timestamps. */
  timeNs?: number;
  device?: DeviceHints & { tiles?: number };
  code?: CodeFacts;
  caveats?: string[];
}

const defined = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

function activityOf(readings: Reading[]): Activity {
  const share = (...names: string[]): number | undefined => firstOf(readings, (reading) => reading.share(...names));
  const stalls = defined(
    Object.fromEntries(Object.entries(STALL_COUNTERS).map(([reason, name]) => [reason, share(`xvestall${name}`)])),
  );
  return defined({
    active: share('xveactive'),
    stalled: share('xvestall'),
    occupancy: share('xvethreadsoccupancyall', 'xvethreadoccupancy'),
    held: share('xvesharedfunctionaccesshold'),
    stalls: Object.keys(stalls).length > 0 ? stalls : undefined,
  });
}

function eventsOf(readings: Reading[], traffic: Traffic[]): Events {
  const count = (...names: string[]): number | undefined => firstOf(readings, (reading) => reading.count(...names));
  const [hits, misses] = [count('l3hit'), count('l3miss')];
  const slm = traffic.find(({ level }) => level === 'slm');
  return defined({
    // A kernel on the render engine's queue leaves Xe2's count at 0.
    threads: count('asyncgpgputhreadexitcount', 'xvecomputethreadcount', 'csthreads') || undefined,
    // Most groups count only bytes, and sixteen lanes of four bytes are the usual access.
    slmAccesses: count('slmaccesscount') ?? (slm && ((slm.readBytes ?? 0) + (slm.writtenBytes ?? 0)) / LINE_BYTES),
    bankConflicts: count('slmbankconflictcount'),
    l3Accesses: hits === undefined || misses === undefined ? undefined : hits + misses,
    atomics: count('l3atomicaccess', 'xveatomicaccesscount', 'shaderatomics'),
  });
}

function whyUnusable(
  { timeNs: windowNs, activity, events, threadSlots }: KernelEvidence,
  timeNs?: number,
): string | undefined {
  const cure = 'Give it more work, so that it lasts a few milliseconds.';
  if (timeNs !== undefined) {
    if (windowNs < timeNs * DWARFED) return undefined;
    return `No verdict: its counters cover ${formatDuration(windowNs)}, and the kernel only ${formatDuration(timeNs)} of that. ${cure}`;
  }
  if (activity?.occupancy === undefined || !events?.threads || !threadSlots) return undefined;
  if (activity.occupancy >= MIN_PRESENCE * Math.min(1, events.threads / threadSlots)) return undefined;
  return `No verdict: its threads ran for a sliver of the ${formatDuration(windowNs)} that its counters cover. ${cure}`;
}

function unknownCeilings(units: UnitLoad[]): KernelEvidence['unchecked'] {
  const names = units.filter(({ utilization, ifOn }) => utilization === null && !ifOn).map(({ name }) => name);
  return names.length > 0 ? [{ what: `the load on ${listed(names)}`, needs: 'a known ceiling' }] : [];
}

const locationOf = ({ device, tile }: CounterPass): string => `${device}/${tile}`;

/** The passes of the device or tile where the kernel was at work the longest. */
function busiestLocation(passes: CounterPass[]): CounterPass[] {
  const workOf = (pass: CounterPass): number => {
    const reading = Reading.of(pass);
    return (reading.timeNs ?? 1) * pass.launches * (reading.share('xveactive') ?? 1);
  };
  return greatest(groupBy(passes, locationOf).values(), (own) => sumOf(own, workOf)) ?? [];
}

/** Undefined unless the passes hold counters of an Intel GPU that say something of its load. */
export function counterEvidence(all: CounterPass[], context: CounterContext = {}): KernelEvidence | undefined {
  const passes = busiestLocation(all);
  if (passes.length === 0) return undefined;
  // The pass with the most counters gives the time, whichever file came first.
  const namesOf = ({ counters }: CounterPass): string[] => Object.keys(counters).map(plainName);
  const readings = passes.toSorted((a, b) => namesOf(b).length - namesOf(a).length).map((pass) => Reading.of(pass));
  const [{ deviceName, tile }] = passes;
  const hints = { name: deviceName, stacks: tile === null ? context.device?.tiles : 1, ...context.device };
  const family = familyOf(passes.flatMap(namesOf), hints);
  const timeNs = firstOf(readings, (reading) => reading.timeNs) ?? context.timeNs;
  if (!family || !timeNs) return undefined;

  const design = designs[family];
  const xves = firstOf(readings, (reading) => xveCount(reading, family)) ?? hints.xves;
  const { units, flops, traffic, clockHz } = loadsOf(readings, { family, xves }, hints, timeNs);
  const evidence: KernelEvidence = defined({
    timeNs,
    units,
    flops,
    traffic,
    activity: activityOf(readings),
    events: eventsOf(readings, traffic),
    code: context.code,
    threadSlots: xves && xves * design.threadsPerXve,
    clockHz,
    caveats: [
      ...(context.caveats ?? []),
      ...units.flatMap(({ name, ifOn }) =>
        ifOn
          ? `The peak of ${name} is unknown. Its rate would be ${formatPercent(ifOn.utilization, 2)} of that of ${ifOn.products}.`
          : [],
      ),
      passes.length < all.length &&
        `It ran in several places. These figures are of ${deviceName}${tile === null ? '' : `, tile ${tile}`}.`,
      timeNs > (context.timeNs ?? Infinity) * DILUTED &&
        `The kernel ran for only ${formatPercent(context.timeNs! / timeNs, 2)} of the time that its counters cover, so shares and rates read low.`,
    ].filter((caveat) => caveat !== false),
    unchecked: unknownCeilings(units),
  });
  const unusable = whyUnusable(evidence, context.timeNs);
  return unusable ? { timeNs: context.timeNs ?? timeNs, unusable } : evidence;
}
