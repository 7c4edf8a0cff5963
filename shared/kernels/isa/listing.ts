import type { Diagnostic } from '../diagnostics.ts';

export const isaClasses = ['vector', 'scalar', 'math', 'matrix', 'memory', 'control', 'sync'] as const;
export type IsaClass = (typeof isaClasses)[number];

/** Scratch holds spilled registers. A thread reads its payload, the arguments and ids, as it starts. */
export const memorySpaces = ['global', 'local', 'private', 'scratch', 'image', 'payload'] as const;
export const directions = ['read', 'write', 'atomic'] as const;

export interface Classification {
  class: IsaClass;
  /** Both are set for the class `memory`. */
  space?: (typeof memorySpaces)[number];
  direction?: (typeof directions)[number];
}

export interface Origin {
  /** In the main source file. Null for code that the compiler gives no line, or one in another file. */
  line: number | null;
  /** Where it came from instead, as `file:line`. All the lines of SPIR-V and zebin files are given so. */
  header?: string;
}

export interface Instruction extends Classification, Origin {
  /** In bytes from the start of the kernel. */
  offset: number;
  /** The name by which branches reach it. */
  label?: string;
  text: string;
  /** The general registers that hold a value still to be read. */
  liveRegisters: number;
}

/** The code of one source line. Instructions count once, however often they run. */
export interface IsaLine extends Origin {
  instructions: number;
  /** The most at any of its instructions. */
  liveRegisters: number;
  /** Writes of registers to scratch memory, and reads that bring them back. */
  spills: number;
  fills: number;
  privateReads: number;
  privateWrites: number;
}

export interface IsaKernel {
  name: string;
  simdWidth: number;
  /** The general registers that each hardware thread is given. */
  registers: number | null;
  /** The most that hold a value at once. */
  liveRegisters: number;
  /** For each hardware thread. Older compilers give only the size of the space that holds them. */
  spillBytes: number;
  /** For each work-item: the variables that are in memory, and not in registers. */
  privateBytes: number;
  /** The arrays that are named on lines that access private memory, with the lines that declare them. */
  privateArrays: { name: string; line: number }[];
  /** For each hardware thread: spills, and on some GPUs private memory. */
  scratchBytes: number;
  /** Of its __local arrays, for each work-group. */
  localBytes: number;
  /** Instructions in the code, however often each runs. Memory is split further: `memory.global.read`. */
  mix: Record<string, number>;
  /** Those of the main file in order, then those of other files. */
  lines: IsaLine[];
  instructions: Instruction[];
}

export interface IsaTarget {
  name: string;
  /** What it is sold as, where zescope knows. */
  product?: string;
}

export interface IsaResult {
  version: 1;
  target: string;
  source: string;
  kernels: IsaKernel[];
  warnings: Diagnostic[];
  notes: string[];
}
