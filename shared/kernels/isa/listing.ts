import type { Diagnostic } from '../diagnostics.ts';

export const isaClasses = ['vector', 'scalar', 'math', 'matrix', 'memory', 'control', 'sync'] as const;
export type IsaClass = (typeof isaClasses)[number];

/** Scratch holds spilled registers and private arrays. A thread reads its payload, the arguments and ids, as it starts. */
export const memorySpaces = ['global', 'local', 'scratch', 'image', 'payload'] as const;
export const directions = ['read', 'write', 'atomic'] as const;

export interface Classification {
  class: IsaClass;
  /** Both are set for the class `memory`. */
  space?: (typeof memorySpaces)[number];
  direction?: (typeof directions)[number];
}

export interface Instruction extends Classification {
  /** In bytes from the start of the kernel. */
  offset: number;
  /** The name by which branches reach it. */
  label?: string;
  text: string;
  /** In the main source file. Null for code that the compiler gives no line, or one in a header. */
  line: number | null;
  /** Where it came from instead, as `file:line`. */
  header?: string;
}

export interface IsaKernel {
  name: string;
  simdWidth: number;
  /** The general registers that each hardware thread is given. */
  registers: number | null;
  /** For each hardware thread. Older compilers give only the size of the space that holds them. */
  spillBytes: number;
  /** For each hardware thread: spills and private arrays. */
  scratchBytes: number;
  /** Of its __local arrays, for each work-group. */
  localBytes: number;
  /** Instructions in the code, however often each runs. Memory is split further: `memory.global.read`. */
  mix: Record<string, number>;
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
