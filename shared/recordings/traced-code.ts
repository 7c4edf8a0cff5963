// The machine code that a traced program's kernels ran, as its recording keeps it.
import * as z from 'zod';
import { traceLimits } from '../base/limits.ts';
import type { StallTable } from '../counters/stalls.ts';

const text = z.string().max(traceLimits.nameCharacters);

export const tracedKernel = z.object({
  name: text,
  /** What its binary calls it. */
  symbol: text,
  /** The id of the module that holds it. */
  binary: z.string().regex(/^\w{1,40}$/),
  device: z.string().max(100),
  /** The low 32 bits of each address that it was loaded at, where the driver tells. */
  addresses: z.array(z.int().min(0)),
});
export type TracedKernel = z.infer<typeof tracedKernel>;

export interface KernelCode extends TracedKernel {
  /** Over JSON, it is in base64. */
  module: string | Uint8Array;
  /** Those of its device, if they were sampled. */
  stalls?: StallTable;
}

/** The fields of a request to list it. A simulated GPU's module is SPIR-V, which is compiled for that GPU. */
export function isaRequestOf({ module, symbol, binary }: KernelCode): {
  source: string;
  binary: string | Uint8Array;
  kernel: string;
} {
  return { source: binary, binary: module, kernel: symbol };
}

/** A name may stand for different code in several modules, so those after the first are numbered. */
export function kernelLabels(kernels: Pick<TracedKernel, 'name'>[]): string[] {
  const seen = new Map<string, number>();
  return kernels.map(({ name }) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count > 1 ? `${name} #${count}` : name;
  });
}
