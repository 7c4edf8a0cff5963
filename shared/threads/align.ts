import { selectQuantile } from '../base/numbers.ts';
import type { LaunchContext } from './context.ts';
import { indices, partNumbers, partition, sortedBy, valuesOf, type Partition } from './order.ts';
import { difference, wordsOf, type Durations } from './records.ts';
import { NO_TICKET, type ThreadTable } from './table.ts';
import { fitTickets } from './ticket-order.ts';

/** How the cores' counters were put on one axis. */
export interface Alignment {
  method: 'ticket-order' | 'first-starts' | 'shared-clock' | 'single-clock' | 'stitched';
  description: string;
  /** How many clocks were aligned. */
  domains: number;
  /** About how far a start may be from its true time. Null when the table cannot tell. */
  uncertaintyCycles: number | null;
}

export interface Aligned {
  /** For every record, cycles since the launch's first start; NaN for an invalid one. */
  start: Float64Array;
  alignment: Alignment;
}

/** The columns that alignment may read: never a device-wide timer. */
type Clocks = Pick<ThreadTable, 'start' | 'core' | 'ticket' | 'endTicket' | 'stitched'>;

/** The records that have a ticket, in its order. */
interface Tickets {
  records: Uint32Array;
  /** When each of them took it, given every record's start. */
  takenAt: (start: Float64Array) => Float64Array;
}

export function align(table: Clocks, durations: Durations, { sharedClock }: LaunchContext = {}): Aligned {
  const { valid } = durations;
  const raw = sinceFirstStart(table, partition(valid, undefined));
  if (table.stitched) return { start: raw, alignment: stitched(table.stitched, partition(valid, table.core)) };
  if (sharedClock) return { start: raw, alignment: shared('All cores read one counter.') };
  const byTicket = inTicketOrder(table, durations);
  const domains = partition(valid, table.core);
  if (domains.keys.length < 2) return { start: raw, alignment: singleClock(table, raw, byTicket, durations) };

  const start = sinceFirstStart(table, domains);
  if (!byTicket) return { start, alignment: firstStarts(domains) };

  const alignment = shiftByTickets(start, byTicket, domains);
  const rawFits =
    spreadOfShifts(domains, raw, start) <= 2 * (alignment.uncertaintyCycles ?? 0) &&
    inversions(byTicket.takenAt(raw)) <= inversions(byTicket.takenAt(start));
  if (rawFits) return { start: raw, alignment: shared('The raw counters already follow the ticket order.') };
  return { start, alignment };
}

export function spanOf(start: Float64Array, { valid, cycles }: Durations): number {
  let span = 0;
  for (let k = 0; k < valid.length; k++) span = Math.max(span, start[valid[k]] + cycles[valid[k]]);
  return span;
}

function sinceFirstStart(table: Clocks, { keys, bounds, items }: Partition): Float64Array {
  const counters = wordsOf(table.start);
  const start = new Float64Array(table.start.length).fill(NaN);
  for (let domain = 0; domain < keys.length; domain++) {
    const from = bounds[domain];
    const to = bounds[domain + 1];
    let first = items[from];
    for (let k = from; k < to; k++) if (difference(counters, items[k], counters, first) < 0) first = items[k];
    for (let k = from; k < to; k++) start[items[k]] = difference(counters, items[k], counters, first);
  }
  return start;
}

function withTickets(records: Uint32Array, ticket: Uint32Array): Uint32Array {
  const kept = new Uint32Array(records.length);
  let count = 0;
  for (let k = 0; k < records.length; k++) if (ticket[records[k]] !== NO_TICKET) kept[count++] = records[k];
  return kept.subarray(0, count);
}

/** A column that mostly repeats itself was not filled from an atomic counter, and says nothing of order. */
function inTicketOrder(table: Clocks, { valid, cycles }: Durations): Tickets | undefined {
  const ticket = table.ticket ?? table.endTicket;
  if (!ticket) return undefined;
  const records = sortedBy(table.ticket ? valid : withTickets(valid, ticket), ticket);
  let distinct = 1;
  for (let k = 1; k < records.length; k++) if (ticket[records[k]] !== ticket[records[k - 1]]) distinct++;
  if (distinct <= Math.max(1, records.length / 64)) return undefined;
  function takenAt(start: Float64Array): Float64Array {
    const times = valuesOf(records, start);
    if (!table.ticket) for (let k = 0; k < records.length; k++) times[k] += cycles[records[k]];
    return times;
  }
  return { records, takenAt };
}

function inversions(times: Float64Array, byMoreThan = 0): number {
  let count = 0;
  for (let k = 1; k < times.length; k++) if (times[k - 1] - times[k] > byMoreThan) count++;
  return count;
}

/** How far apart the domains were moved, from one set of starts to the other. */
function spreadOfShifts({ keys, bounds, items }: Partition, from: Float64Array, to: Float64Array): number {
  const shifts = Float64Array.from(keys, (_, domain) => to[items[bounds[domain]]] - from[items[bounds[domain]]]).sort();
  return shifts[shifts.length - 1] - shifts[0];
}

function shiftByTickets(start: Float64Array, { records, takenAt }: Tickets, domains: Partition): Alignment {
  const domainOf = partNumbers(domains, start.length);
  const ticketed = partition(
    indices(records.length),
    records.map((i) => domainOf[i]),
  );
  const fit = fitTickets({ start: takenAt(start), domain: partNumbers(ticketed, records.length) });
  // A core on which nothing took a ticket stays at its first start.
  const shifts = new Float64Array(domains.keys.length);
  ticketed.keys.forEach((domain, at) => (shifts[domain] = fit.shifts[at]));
  const earliest = shifts.reduce((a, b) => Math.min(a, b));
  for (let i = 0; i < start.length; i++) start[i] += shifts[domainOf[i]] - earliest;
  return {
    method: 'ticket-order',
    description: "Each core's counter is shifted to its first start, then to fit the order of a device-wide ticket.",
    domains: shifts.length,
    uncertaintyCycles: Math.round(selectQuantile(fit.slack, 0.99) + ticketJitter(takenAt(start))) || null,
  };
}

/** How far starts still run against the tickets. A core whose atomics are slow by that much is shifted by as much. */
function ticketJitter(times: Float64Array): number {
  const backwards = new Float64Array(times.length - 1);
  for (let k = 1; k < times.length; k++) backwards[k - 1] = Math.max(0, times[k - 1] - times[k]);
  return selectQuantile(backwards, 0.95);
}

function firstStarts(domains: Partition): Alignment {
  return {
    method: 'first-starts',
    description:
      "With no ticket, each core's counter is shifted to its first start. A core that began late is drawn that much too early, which the records cannot show.",
    domains: domains.keys.length,
    uncertaintyCycles: null,
  };
}

function stitched({ launches, uncertaintyCycles }: NonNullable<Clocks['stitched']>, domains: Partition): Alignment {
  return {
    method: 'stitched',
    description: `Put together from ${launches} launches, each of which recorded a share of the work-groups and was aligned by a device-wide ticket. Work-groups that overlap here need not have run together.`,
    domains: domains.keys.length,
    uncertaintyCycles,
  };
}

function shared(reason: string): Alignment {
  return { method: 'shared-clock', description: `${reason} Nothing is shifted.`, domains: 1, uncertaintyCycles: 0 };
}

function singleClock(table: Clocks, raw: Float64Array, byTicket: Tickets | undefined, all: Durations): Alignment {
  const alignment = { method: 'single-clock', domains: 1 } as const;
  if (table.core) return { ...alignment, description: 'All records come from one core.', uncertaintyCycles: 0 };
  const contradicted =
    byTicket && inversions(byTicket.takenAt(raw), spanOf(raw, all) / 100) > byTicket.records.length / 100;
  const description = contradicted
    ? 'The tickets show several clocks, but no core column tells them apart. Only durations are comparable.'
    : 'With no core column, all records are taken to share one counter. If they do not, only durations are comparable.';
  return { ...alignment, description, uncertaintyCycles: null };
}

/**
 * The 99th-percentile distance between aligned starts and a device-wide timer's, where the table has one.
 * The origin and the counter's rate are fitted, since a GPU seldom runs at its nominal clock.
 */
export function alignmentErrorNs({ trueStartNs }: ThreadTable, valid: Uint32Array, start: Float64Array): number | null {
  if (!trueStartNs) return null;
  const ns = centred(valuesOf(valid, trueStartNs));
  const cycles = centred(valuesOf(valid, start));
  const cyclesPerNs = dot(ns, cycles) / dot(ns, ns);
  if (!(cyclesPerNs > 0)) return null;
  for (let k = 0; k < ns.length; k++) ns[k] = Math.abs(cycles[k] / cyclesPerNs - ns[k]);
  return selectQuantile(ns, 0.99);
}

function centred(values: Float64Array): Float64Array {
  let sum = 0;
  for (let k = 0; k < values.length; k++) sum += values[k];
  for (let k = 0; k < values.length; k++) values[k] -= sum / values.length;
  return values;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += a[k] * b[k];
  return sum;
}
