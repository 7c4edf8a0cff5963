// What a kernel keeps in memory that its author meant for registers, in words.
import { formatBytes, formatCount, plural } from '../../base/units.ts';
import type { IsaKernel, IsaLine } from './listing.ts';

const LINES_NAMED = 4;

export interface Remark {
  kind: 'spills' | 'private-memory';
  message: string;
  /** The line of the main file with the most such accesses. */
  line?: number;
}

const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Such as `3 spills, 1 fill`. Empty if the line has none. */
export function memoryAccesses({ spills, fills, privateReads, privateWrites }: IsaLine): string {
  const counts = { spill: spills, fill: fills, 'private read': privateReads, 'private write': privateWrites };
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? plural(count, name) : []))
    .join(', ');
}

function busiest(lines: IsaLine[], count: (line: IsaLine) => number): { place: string; line?: number } {
  const ranked = lines.filter((line) => count(line) > 0).sort((a, b) => count(b) - count(a));
  const named = lines.filter((line) => ranked.slice(0, LINES_NAMED).includes(line));
  const names = listed(named.map(({ line, header }) => header ?? String(line)));
  const at = `${ranked.length > named.length ? 'mostly at' : 'at'} ${named.length > 1 ? 'lines' : 'line'}`;
  return {
    place: named.length > 0 ? `, ${at} ${names}` : '',
    line: ranked.find(({ line }) => line !== null)?.line ?? undefined,
  };
}

function spills({ spillBytes, mix, lines }: IsaKernel): Remark {
  const { place, line } = busiest(lines, (one) => one.spills + one.fills);
  const [writes, reads] = ['write', 'read'].map((direction) => formatCount(mix[`memory.scratch.${direction}`] ?? 0));
  const message = `Registers spill to ${formatBytes(spillBytes)} for each hardware thread: ${writes} instructions write them and ${reads} read them back${place}.`;
  return { kind: 'spills', message, line };
}

function privateMemory({ privateBytes, privateArrays, lines }: IsaKernel): Remark {
  const { place, line } = busiest(lines, (one) => one.privateReads + one.privateWrites);
  const names = privateArrays.map((array) => `${array.name} (line ${array.line})`);
  const subject = names.length > 1 ? `At least one of ${listed(names)}` : (names.at(0) ?? 'Private data');
  const message = `${subject} lives in memory, not in registers: ${formatBytes(privateBytes)} for each work-item${place.replace(',', ', accessed')}.`;
  return { kind: 'private-memory', message, line };
}

export function memoryRemarks(kernel: IsaKernel): Remark[] {
  return [
    ...(kernel.spillBytes > 0 ? [spills(kernel)] : []),
    ...(kernel.privateBytes > 0 ? [privateMemory(kernel)] : []),
  ];
}
