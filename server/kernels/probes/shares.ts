// Records in shares: each launch records only some of the work-groups, and a round of launches records them all.
import { median } from '../../../shared/base/numbers.ts';
import { align, type Aligned } from '../../../shared/threads/align.ts';
import { indices, partition } from '../../../shared/threads/order.ts';
import { durationsOf, wordsOf, type Durations } from '../../../shared/threads/records.ts';
import { NO_TICKET, type ThreadTable } from '../../../shared/threads/table.ts';
import { takingTurns } from '../../system/turns.ts';

const SHARE_BITS = 5;
export const SHARES = 2 ** SHARE_BITS;

/** Multiplying by the golden ratio spreads each share evenly over the launch, and follows no row or core. */
const GOLDEN = 0x9e3779b1;
export const shareOf = (group: number): number => Math.imul(group, GOLDEN) >>> (32 - SHARE_BITS);
/** The same in OpenCL C. */
export const shareIn = (group: string): string => `${group} * 0x${GOLDEN.toString(16)}u >> ${32 - SHARE_BITS}`;
/** A ticket keeps its work-group waiting. After the first 2¹⁷, the hash's next bits give one to a quarter of a share. */
export const takesTicketIn = (group: string): string =>
  `${group} < ${2 ** 17} || (${group} * 0x${GOLDEN.toString(16)}u >> ${30 - SHARE_BITS} & 3) == 0`;

/** More tickets than these add time and little accuracy. They are kept in runs, since neighbours give the bounds. */
const TICKETS = { perCore: 32, run: 64 };

/** A round's valid records, share after share. Picking a share from all over the round would miss the cache each time. */
interface Dealt extends Required<Pick<ThreadTable, 'start' | 'core' | 'endTicket'>> {
  cycles: Float64Array;
  /** Where each share begins, and the last ends. */
  bounds: Uint32Array;
}

function deal(round: ThreadTable, { valid, cycles: lasted }: Durations): Dealt {
  const { length } = valid;
  const bounds = new Uint32Array(SHARES + 1);
  for (let k = 0; k < length; k++) bounds[shareOf(valid[k]) + 1]++;
  for (let share = 0; share < SHARES; share++) bounds[share + 1] += bounds[share];
  const [start, cycles, next] = [new BigUint64Array(length), new Float64Array(length), bounds.slice()];
  const [core, endTicket] = [new Uint32Array(length), new Uint32Array(length)];
  const [from, to, cores, tickets] = [wordsOf(round.start), wordsOf(start), round.core!, round.endTicket!];
  for (let k = 0; k < length; k++) {
    const i = valid[k];
    const at = next[shareOf(i)]++;
    to[2 * at] = from[2 * i];
    to[2 * at + 1] = from[2 * i + 1];
    core[at] = cores[i];
    endTicket[at] = tickets[i];
    cycles[at] = lasted[i];
  }
  return { start, core, endTicket, cycles, bounds };
}

function thinTickets(tickets: Uint32Array, cores: number): Uint32Array {
  let taken = 0;
  for (let k = 0; k < tickets.length; k++) if (tickets[k] !== NO_TICKET) taken++;
  const oneIn = Math.max(1, Math.floor(taken / (TICKETS.perCore * cores)));
  if (oneIn > 1)
    for (let k = 0; k < tickets.length; k++) if (Math.floor(tickets[k] / TICKETS.run) % oneIn) tickets[k] = NO_TICKET;
  return tickets;
}

function alignShare(dealt: Dealt, share: number): Aligned {
  const [from, to] = dealt.bounds.subarray(share);
  const [valid, core] = [indices(to - from), dealt.core.subarray(from, to)];
  const endTicket = thinTickets(dealt.endTicket.subarray(from, to), partition(valid, core).keys.length);
  const cycles = dealt.cycles.subarray(from, to);
  return align({ start: dealt.start.subarray(from, to), core, endTicket }, { valid, cycles });
}

/** Puts each share's starts back among the others', in the round's order. */
function onOneAxis(
  length: number,
  durations: Durations,
  starts: Float64Array[],
  scales: number[],
): Pick<ThreadTable, 'start' | 'end'> {
  const { valid, cycles } = durations;
  const [start, end, next] = [new BigUint64Array(length), new BigUint64Array(length), new Uint32Array(SHARES)];
  const [startWords, endWords] = [wordsOf(start), wordsOf(end)];
  for (let k = 0; k < valid.length; k++) {
    const i = valid[k];
    const share = shareOf(i);
    const begins = Math.floor(starts[share][next[share]++] * scales[share] + 0.5);
    setCounter(startWords, i, begins);
    setCounter(endWords, i, begins + cycles[i]);
  }
  return { start, end };
}

function setCounter(words: Uint32Array, record: number, cycles: number): void {
  words[2 * record] = cycles;
  words[2 * record + 1] = cycles / 2 ** 32;
}

function sinceFirstOfShare(timesNs: Float64Array, valid: Uint32Array, scales: number[]): Float64Array {
  const [firstNs, sinceNs] = [new Float64Array(SHARES).fill(Infinity), timesNs.slice()];
  for (let k = 0; k < valid.length; k++) {
    const share = shareOf(valid[k]);
    if (timesNs[valid[k]] < firstNs[share]) firstNs[share] = timesNs[valid[k]];
  }
  for (let k = 0; k < valid.length; k++) {
    const share = shareOf(valid[k]);
    sinceNs[valid[k]] = (timesNs[valid[k]] - firstNs[share]) * scales[share];
  }
  return sinceNs;
}

/**
 * Puts a round's records on one time axis. `round` has a record for each work-group, in order, and `launchNs` the time
 * of each share's launch. Each launch is aligned by its own tickets, and its starts are scaled to the median launch,
 * so that one slow launch makes no tail. Durations stay as they were measured.
 */
export async function stitch(round: ThreadTable, launchNs: number[]): Promise<ThreadTable> {
  // This runs in the server, which must go on answering.
  const giveWay = takingTurns();
  const durations = durationsOf(round);
  const dealt = deal(round, durations);
  const aligned: Aligned[] = [];
  for (let share = 0; share < SHARES; share++) {
    await giveWay();
    aligned.push(alignShare(dealt, share));
  }
  const usualNs = median(launchNs);
  const scales = launchNs.map((ns) => (ns > 0 ? usualNs / ns : 1));
  const times = onOneAxis(
    round.start.length,
    durations,
    aligned.map(({ start }) => start),
    scales,
  );
  await giveWay();
  const trueStartNs = round.trueStartNs && sinceFirstOfShare(round.trueStartNs, durations.valid, scales);
  const uncertainties = aligned.flatMap(({ alignment, start }) =>
    start.length > 0 ? (alignment.uncertaintyCycles ?? []) : [],
  );
  const stitched = { launches: launchNs.length, uncertaintyCycles: median(uncertainties) || null };
  const table = { ...round, ...times, ...(trueStartNs && { trueStartNs }), stitched };
  delete table.endTicket;
  return table;
}
