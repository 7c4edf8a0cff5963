// What a device measured, brought to the machine code.
import { sumOf } from '../../base/numbers.ts';
import type { StallTable } from '../../counters/stalls.ts';
import type { LaunchCounter } from '../result.ts';
import type { Instruction } from './listing.ts';

/** The preset of counters to ask a run for. */
export const EXECUTED_EVENTS = ['instruction-mix'];
/** How many of the most sampled addresses to ask for. */
export const STALL_ROWS = 5000;
const KERNEL_ALIGNMENT = 64n;

/** Drivers spell these XVE_INST_EXECUTED_… or XveInstExecuted…. */
export function executedCounters(counters: LaunchCounter[] = []): LaunchCounter[] {
  return counters.filter(({ name }) => /^(xve|eu)_?inst_?executed/i.test(name));
}

export interface InstructionStalls {
  offset: number;
  total: number;
  /** In the order of the table's `reasons`. */
  counts: number[];
}

/**
 * Samples carry addresses, and the driver does not say where it loaded the kernel. Instructions differ in length, so
 * this looks for the one place at which the most sampled address and all near it are the starts of instructions.
 * Gives undefined unless exactly one place fits best.
 */
export function placeStalls(instructions: Instruction[], { rows }: StallTable): InstructionStalls[] | undefined {
  if (rows.length === 0 || instructions.length === 0) return undefined;
  const starts = new Set(instructions.map(({ offset }) => offset));
  const lastOffset = instructions.at(-1)!.offset;
  const hottest = BigInt(rows[0].address);
  const nearby = rows
    .map(({ address, counts, total }) => ({ offset: Number(BigInt(address) - hottest), counts, total }))
    .filter(({ offset }) => Math.abs(offset) <= lastOffset);

  const fits = [...starts]
    .filter((start) => (hottest - BigInt(start)) % KERNEL_ALIGNMENT === 0n)
    .map((start) =>
      nearby
        .map((row) => ({ ...row, offset: row.offset + start }))
        .filter(({ offset }) => offset >= 0 && offset <= lastOffset),
    )
    .filter((placed) => placed.length > nearby.length / 2 && placed.every(({ offset }) => starts.has(offset)))
    .sort((a, b) => b.length - a.length);
  return fits.length === 1 || fits[0]?.length > fits[1]?.length ? fits[0] : undefined;
}

const ADDRESS_SPACE = 2 ** 32;

/** The samples that fell in a traced kernel. Samples give the low 32 bits of an address. */
export function stallsOfTraced(
  instructions: Instruction[],
  { stalls, addresses }: { stalls?: StallTable; addresses: number[] },
): (StallTable & { samples: InstructionStalls[] }) | undefined {
  if (!stalls) return undefined;
  const starts = new Set(instructions.map(({ offset }) => offset));
  const byOffset = new Map<number, InstructionStalls>();
  for (const { address, counts, total } of stalls.rows) {
    const offset = addresses.map((base) => (Number(address) % ADDRESS_SPACE) - base).find((at) => starts.has(at));
    if (offset === undefined) continue;
    const earlier = byOffset.get(offset);
    const summed = counts.map((count, reason) => count + (earlier?.counts[reason] ?? 0));
    byOffset.set(offset, { offset, counts: summed, total: total + (earlier?.total ?? 0) });
  }
  const samples = addresses.length > 0 ? [...byOffset.values()] : (placeStalls(instructions, stalls) ?? []);
  return { ...stalls, samples, totals: stalls.reasons.map((_, at) => sumOf(samples, ({ counts }) => counts[at])) };
}

export function describeStalls({ counts }: Pick<InstructionStalls, 'counts'>, reasons: string[]): string {
  return reasons
    .map((reason, at) => ({ reason, count: counts[at] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ reason, count }) => `${reason} ${count}`)
    .join(', ');
}
