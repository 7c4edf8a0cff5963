import { formatBytes, formatCount } from '../../base/units.ts';
import {
  directions,
  isaClasses,
  memorySpaces,
  type Classification,
  type Instruction,
  type IsaKernel,
  type IsaLine,
} from './listing.ts';

const memoryKeys = memorySpaces.flatMap((space) => directions.map((direction) => `memory.${space}.${direction}`));
const mixKeys = isaClasses.flatMap((name) => (name === 'memory' ? [name, ...memoryKeys] : name));

/** Every class, and the kinds of memory access that occur. */
export function staticMix(instructions: Classification[]): Record<string, number> {
  const mix: Record<string, number> = Object.fromEntries(isaClasses.map((name) => [name, 0]));
  for (const { class: name, space, direction } of instructions) {
    mix[name]++;
    const key = `memory.${space}.${direction}`;
    if (name === 'memory') mix[key] = (mix[key] ?? 0) + 1;
  }
  return mix;
}

export function lineFigures(instructions: Instruction[]): IsaLine[] {
  const lines = new Map<number | string, IsaLine>();
  const none = { instructions: 0, liveRegisters: 0, spills: 0, fills: 0, privateReads: 0, privateWrites: 0 };
  for (const { line, header, space, direction, liveRegisters } of instructions) {
    const key = line ?? header;
    if (key === undefined) continue;
    const figures = lines.get(key) ?? { line, header, ...none };
    lines.set(key, figures);
    figures.instructions++;
    figures.liveRegisters = Math.max(figures.liveRegisters, liveRegisters);
    if (space === 'scratch') figures[direction === 'read' ? 'fills' : 'spills']++;
    if (space === 'private') figures[direction === 'read' ? 'privateReads' : 'privateWrites']++;
  }
  const byName = new Intl.Collator('en', { numeric: true });
  return [...lines.values()].sort((a, b) => byName.compare(a.header ?? '', b.header ?? '') || a.line! - b.line!);
}

export interface SummaryRow {
  label: string;
  /** One for each kernel. */
  values: (number | null)[];
  texts: string[];
  /** Whether it is a part of the row `memory`. */
  detail: boolean;
}

/** The facts and the mix of one kernel, or of several side by side. */
export function summaryRows(kernels: IsaKernel[]): SummaryRow[] {
  const row = (label: string, of: (kernel: IsaKernel) => number | null, format = formatCount): SummaryRow => {
    const values = kernels.map(of);
    return { label, values, texts: values.map((value) => format(value)), detail: false };
  };
  const present = mixKeys.filter((key) => kernels.some(({ mix }) => key in mix));
  return [
    row('SIMD width', ({ simdWidth }) => simdWidth),
    row('registers', ({ registers }) => registers),
    row('live registers', ({ liveRegisters }) => liveRegisters),
    row('spills', ({ spillBytes }) => spillBytes, formatBytes),
    row('private memory', ({ privateBytes }) => privateBytes, formatBytes),
    row('scratch memory', ({ scratchBytes }) => scratchBytes, formatBytes),
    row('local memory', ({ localBytes }) => localBytes, formatBytes),
    row('instructions', ({ instructions }) => instructions.length),
    ...present.map((key) => ({
      ...row(key.replace('memory.', '').replace('.', ' '), ({ mix }) => mix[key] ?? 0),
      detail: key.includes('.'),
    })),
  ];
}
