import { sumOf } from '../base/numbers.ts';
import { indices, part, partition, sortedBy, type Partition } from './order.ts';

/**
 * A thread that took a later ticket started later, give or take the latency of the atomic. So the threads of other
 * clock domains that took the tickets just before and just after a record's bound its domain's shift from below and
 * from above. The shift that breaks those bounds least, in total cycles, is their median.
 */

/** The valid records that have a ticket, in its order. */
export interface Sequence {
  /** When it took its ticket, in cycles since the first start in the record's own domain. */
  start: Float64Array;
  /** From 0, without gaps. */
  domain: Uint32Array;
}

export interface TicketFit {
  /** What to add to each domain's starts. */
  shifts: Float64Array;
  /** The width of the range of shifts that each domain's bounds do not clearly rule out. */
  slack: Float64Array;
}

const NONE = -1;
const MAX_SWEEPS = 6;
/** More records than this in a domain add time and no accuracy. */
const MAX_RECORDS = 512;

interface Neighbours {
  before: Int32Array;
  after: Int32Array;
}

export function fitTickets(sequence: Sequence): TicketFit {
  const domains = partition(indices(sequence.start.length), sequence.domain);
  const arrivals = sortedBy(
    domains.keys,
    domains.keys.map((domain) => domains.items[domains.bounds[domain]]),
  );
  const shifts = new Float64Array(arrivals.length);
  const slack = new Float64Array(arrivals.length);
  const room = new Float64Array(2 * MAX_RECORDS);

  /** Says whether any domain moved. */
  const place = (neighbours: Neighbours): boolean => {
    const before = shifts.slice();
    for (const domain of arrivals) {
      const bounds = boundsOn(part(domains, domain), sequence, neighbours, shifts, room);
      const middle = bounds.length / 2;
      shifts[domain] = Math.min(Math.max(shifts[domain], bounds[middle - 1]), bounds[middle]);
      slack[domain] = Math.max(slack[domain], slackIn(bounds, shifts[domain]));
    }
    return shifts.some((shift, domain) => shift !== before[domain]);
  };
  // Fitting each domain only to those that came before it keeps a set of late cores from holding each other back.
  place(neighboursAmongEarlier(domains, arrivals));
  const all = neighboursAmongOthers(sequence.domain);
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) if (!place(all)) break;
  return { shifts, slack };
}

/** Ascending. Half are lower bounds and half upper; one that has no neighbour is infinite. */
function boundsOn(
  own: Uint32Array,
  sequence: Sequence,
  near: Neighbours,
  shifts: Float64Array,
  room: Float64Array,
): Float64Array {
  const { start, domain } = sequence;
  const count = Math.min(own.length, MAX_RECORDS);
  const bounds = room.subarray(0, 2 * count);
  for (let k = 0; k < count; k++) {
    const i = own[Math.floor((k * own.length) / count)];
    const before = near.before[i];
    const after = near.after[i];
    bounds[2 * k] = before === NONE ? -Infinity : start[before] + shifts[domain[before]] - start[i];
    bounds[2 * k + 1] = after === NONE ? Infinity : start[after] + shifts[domain[after]] - start[i];
  }
  return bounds.sort();
}

/** The 95% interval of a median lies within √n ranks of it. */
function slackIn(bounds: Float64Array, shift: number): number {
  const middle = bounds.length / 2;
  const ranks = Math.min(middle, Math.ceil(Math.sqrt(bounds.length)));
  const margins = [shift - bounds[middle - ranks], bounds[middle + ranks - 1] - shift];
  return sumOf(margins, (cycles) => (Number.isFinite(cycles) ? cycles : 0));
}

function neighboursAmongOthers(domain: Uint32Array): Neighbours {
  const { length } = domain;
  const before = new Int32Array(length).fill(NONE);
  const after = new Int32Array(length).fill(NONE);
  for (let i = 1; i < length; i++) before[i] = domain[i - 1] === domain[i] ? before[i - 1] : i - 1;
  for (let i = length - 2; i >= 0; i--) after[i] = domain[i + 1] === domain[i] ? after[i + 1] : i + 1;
  return { before, after };
}

/** Takes the domains out of a linked list, last first, which leaves each record pointing at earlier domains. */
function neighboursAmongEarlier(domains: Partition, arrivals: Uint32Array): Neighbours {
  const { length } = domains.items;
  const before = new Int32Array(length);
  const after = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    before[i] = i - 1;
    after[i] = i + 1 < length ? i + 1 : NONE;
  }
  for (const domain of arrivals.toReversed()) {
    const own = part(domains, domain);
    for (let k = 0; k < own.length; k++) {
      const i = own[k];
      if (before[i] !== NONE) after[before[i]] = after[i];
      if (after[i] !== NONE) before[after[i]] = before[i];
    }
    for (let k = own.length - 2; k >= 0; k--) if (after[own[k]] === own[k + 1]) after[own[k]] = after[own[k + 1]];
  }
  return { before, after };
}
