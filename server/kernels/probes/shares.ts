// Records in shares: each launch records only some of the work-groups, and a round of launches records them all.
import { setImmediate } from 'node:timers/promises';
import { median } from '../../../shared/base/numbers.ts';
import { align } from '../../../shared/threads/align.ts';
import { indices, part, partition, valuesOf } from '../../../shared/threads/order.ts';
import { durationsOf, wordsOf } from '../../../shared/threads/records.ts';
import { NO_TICKET, type ThreadTable } from '../../../shared/threads/table.ts';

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

function clocksOf(table: ThreadTable, records: Uint32Array): Pick<ThreadTable, 'start' | 'core' | 'endTicket'> {
  const [from, start] = [wordsOf(table.start), new BigUint64Array(records.length)];
  const [to, core, endTicket] = [wordsOf(start), new Uint32Array(records.length), new Uint32Array(records.length)];
  for (let k = 0; k < records.length; k++) {
    to[2 * k] = from[2 * records[k]];
    to[2 * k + 1] = from[2 * records[k] + 1];
    core[k] = table.core![records[k]];
    endTicket[k] = table.endTicket![records[k]];
  }
  const taken = endTicket.filter((ticket) => ticket !== NO_TICKET).length;
  const oneIn = Math.max(1, Math.floor(taken / (TICKETS.perCore * new Set(core).size)));
  for (let k = 0; k < records.length; k++) if (Math.floor(endTicket[k] / TICKETS.run) % oneIn) endTicket[k] = NO_TICKET;
  return { start, core, endTicket };
}

function setCounter(words: Uint32Array, record: number, cycles: number): void {
  words[2 * record] = cycles;
  words[2 * record + 1] = cycles / 2 ** 32;
}

/**
 * Puts a round's records on one time axis. `round` has a record for each work-group, in order, and `launchNs` the time
 * of each share's launch. Each launch is aligned by its own tickets, and its starts are scaled to the median launch,
 * so that one slow launch makes no tail. Durations stay as they were measured.
 */
export async function stitch(round: ThreadTable, launchNs: number[]): Promise<ThreadTable> {
  const { length } = round.start;
  const { valid, cycles } = durationsOf(round);
  const shares = partition(valid, indices(length).map(shareOf));
  const [start, end] = [new BigUint64Array(length), new BigUint64Array(length)];
  const [starts, ends] = [wordsOf(start), wordsOf(end)];
  const trueStartNs = round.trueStartNs?.slice();
  const usualNs = median(launchNs);
  const uncertainties: number[] = [];
  for (const [at, share] of shares.keys.entries()) {
    // This runs in the server, which must go on answering.
    await setImmediate();
    const records = part(shares, at);
    const aligned = align(clocksOf(round, records), {
      valid: indices(records.length),
      cycles: valuesOf(records, cycles),
    });
    const { uncertaintyCycles } = aligned.alignment;
    if (uncertaintyCycles !== null) uncertainties.push(uncertaintyCycles);
    const scale = launchNs[share] > 0 ? usualNs / launchNs[share] : 1;
    const firstNs = trueStartNs ? valuesOf(records, trueStartNs).reduce((a, b) => Math.min(a, b)) : 0;
    for (let k = 0; k < records.length; k++) {
      const [i, begins] = [records[k], Math.round(aligned.start[k] * scale)];
      setCounter(starts, i, begins);
      setCounter(ends, i, begins + cycles[i]);
      if (trueStartNs) trueStartNs[i] = (trueStartNs[i] - firstNs) * scale;
    }
  }
  const stitched = { launches: launchNs.length, uncertaintyCycles: median(uncertainties) || null };
  const table = { ...round, start, end, ...(trueStartNs && { trueStartNs }), stitched };
  delete table.endTicket;
  return table;
}
