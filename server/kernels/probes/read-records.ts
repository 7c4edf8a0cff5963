import type { Dialect } from '../../../shared/kernels/device.ts';
import { indices, partNumbers, partition } from '../../../shared/threads/order.ts';
import { difference, wordsOf } from '../../../shared/threads/records.ts';
import type { RegionColumns, ThreadTable } from '../../../shared/threads/table.ts';
import { takingTurns } from '../../system/turns.ts';
import type { ProbeForm } from './forms.ts';
import { HEADER_WORDS, LOCATION, RECORD, REGION, recordWords } from '../runner/record-layout.ts';
import type { Region } from './regions.ts';
import { shareOf } from './shares.ts';

export type Columns = Omit<ThreadTable, 'provenance' | 'cyclesPerSecond'>;

const RECORDS_A_STEP = 2 ** 16;

type CommonColumns = Required<Pick<Columns, 'start' | 'end' | 'core' | 'group' | 'ticket'>>;

/** The timer's low word wraps every 4.3 s, so the times are taken from that of the first record, within half of that. */
function unwrapped(words: Uint32Array, stride: number, count: number): Float64Array {
  const times = new Float64Array(count);
  let earliest = 0;
  for (let at = 0; at < count; at++) {
    const since = (words[at * stride + RECORD.timer] - words[RECORD.timer]) | 0;
    times[at] = since;
    if (since < earliest) earliest = since;
  }
  for (let at = 0; at < count; at++) times[at] -= earliest;
  return times;
}

/** A work-group's record has the timer at its end. One core's first and last record of a launch give the counter's rate. */
function timerAtStarts(
  endNs: Float64Array,
  { start, end, core }: Pick<Columns, 'start' | 'end' | 'core'>,
  { inShares }: ProbeForm,
): Float64Array {
  const [starts, ends] = [wordsOf(start), wordsOf(end)];
  const last = core!.findLastIndex((own, at) => own === core![0] && (!inShares || shareOf(at) === shareOf(0)));
  const nsPerCycle = (endNs[last] - endNs[0]) / difference(ends, last, ends, 0);
  for (let at = 0; at < endNs.length; at++) endNs[at] -= difference(ends, at, starts, at) * nsPerCycle;
  return endNs;
}

/** `width` neighbouring words of each record. These loops run in the server, and `map` takes ten times as long. */
function gather(words: Uint32Array, stride: number, count: number, width: number): Uint32Array {
  const gathered = new Uint32Array(count * width);
  for (let word = 0; word < width; word++) {
    for (let at = 0; at < count; at++) gathered[at * width + word] = words[at * stride + word];
  }
  return gathered;
}

/** The words that every record has, in one pass over them. */
function copyCommon(words: Uint32Array, stride: number, from: number, to: number, into: CommonColumns): void {
  const { core, group, ticket } = into;
  const [starts, ends] = [wordsOf(into.start), wordsOf(into.end)];
  for (let at = from, first = from * stride; at < to; at++, first += stride) {
    starts[2 * at] = words[first + RECORD.start];
    starts[2 * at + 1] = words[first + RECORD.start + 1];
    ends[2 * at] = words[first + RECORD.end];
    ends[2 * at + 1] = words[first + RECORD.end + 1];
    core[at] = words[first + RECORD.location] >>> LOCATION.core;
    group[at] = words[first + RECORD.group];
    ticket[at] = words[first + RECORD.ticket];
  }
}

async function commonColumns(words: Uint32Array, stride: number, count: number): Promise<CommonColumns> {
  const [start, end] = [new BigUint64Array(count), new BigUint64Array(count)];
  const [core, group, ticket] = [new Uint32Array(count), new Uint32Array(count), new Uint32Array(count)];
  const [columns, giveWay] = [{ start, end, core, group, ticket }, takingTurns()];
  for (let from = 0; from < count; from += RECORDS_A_STEP) {
    copyCommon(words, stride, from, Math.min(count, from + RECORDS_A_STEP), columns);
    await giveWay();
  }
  return columns;
}

/** Some bits of each record's location. */
function bitsOf(words: Uint32Array, stride: number, count: number, from: number, to: number): Uint32Array {
  const [fields, mask] = [new Uint32Array(count), 2 ** (to - from) - 1];
  for (let at = 0; at < count; at++) fields[at] = (words[at * stride + RECORD.location] >>> from) & mask;
  return fields;
}

/** Turns what the probes wrote into columns. */
export async function readRecords(
  bytes: Uint8Array,
  dialect: Dialect,
  form: ProbeForm,
  regions: Region[],
  writtenOverNs: number,
): Promise<Columns> {
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4).subarray(HEADER_WORDS);
  const stride = recordWords(regions.length);
  // Where the SIMD width was not known, there is room for more threads than ran.
  const count = Math.ceil((words.findLastIndex(Boolean) + 1) / stride);
  const column = (word: number): Uint32Array => gather(words.subarray(word), stride, count, 1);
  const wideColumn = (word: number): BigUint64Array =>
    new BigUint64Array(gather(words.subarray(word), stride, count, 2).buffer);
  const { start, end, core, group, ticket } = await commonColumns(words, stride, count);
  const bits = (from: number, to: number): Uint32Array => bitsOf(words, stride, count, from, to);

  function readRegion(region: Region, index: number): RegionColumns {
    const base = RECORD.words + index * REGION.words;
    const [entries, first] = [column(base + REGION.count), wideColumn(base + REGION.first)];
    const offset = new Float64Array(count).map((_, at) => (entries[at] ? Number(first[at] - start[at]) : NaN));
    const cycles =
      dialect === 'cpu'
        ? Float64Array.from(wideColumn(base + REGION.cycles), Number)
        : Float64Array.from(new Float32Array(column(base + REGION.cycles).buffer));
    return { ...region, count: entries, cycles, offset };
  }

  const timer = dialect === 'nvidia' && writtenOverNs < 2 ** 31 && unwrapped(words, stride, count);
  // Those that took none go from 0 to NO_TICKET.
  if (!form.ticket) for (let at = 0; at < count; at++) ticket[at]--;
  return {
    start,
    end,
    group,
    ...(dialect === 'intel'
      ? { core: partNumbers(partition(indices(count), core), count), slice: bits(LOCATION.slice, 32) }
      : { core }),
    ...(dialect !== 'cpu' &&
      !form.perGroup && { slot: bits(LOCATION.slot, LOCATION.core), lanes: bits(LOCATION.lanes, LOCATION.slot) }),
    ...(dialect !== 'cpu' && (form.ticket ? { ticket } : { endTicket: ticket })),
    ...(timer && { trueStartNs: form.perGroup ? timerAtStarts(timer, { start, end, core }, form) : timer }),
    ...(regions.length > 0 && { regions: regions.map(readRegion) }),
  };
}
