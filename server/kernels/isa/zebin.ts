// Intel's binary for a GPU: an ELF file whose .ze_info section describes the kernels in YAML.
import { parse } from 'yaml';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { IsaKernel } from '../../../shared/kernels/isa/listing.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { readSections } from './elf.ts';
import { readLineTable, type LineRow } from './line-table.ts';

interface KernelInfo {
  name: string;
  execution_env: { simd_size: string; grf_count?: string; slm_size?: string; spill_size?: string };
  per_thread_memory_buffers?: { type: string; usage: string; size: string }[];
}

export interface KernelBinary {
  facts: Omit<IsaKernel, 'mix' | 'instructions'>;
  code: Buffer;
  lines: LineRow[];
}

function factsOf(info: KernelInfo, log: string): KernelBinary['facts'] {
  const { name, execution_env: env, per_thread_memory_buffers = [] } = info;
  const scratch = per_thread_memory_buffers.filter(({ type }) => type === 'scratch');
  const bytesOf = (buffers: typeof scratch): number => sumOf(buffers, ({ size }) => Number(size));
  // Older compilers keep spills and private arrays in one space, and only their log says whether there are spills.
  const holdingSpills = log.includes(' spilled ') ? ['spill_fill_space', 'single_space'] : ['spill_fill_space'];
  const spillSpace = bytesOf(scratch.filter(({ usage }) => holdingSpills.includes(usage)));
  return {
    name,
    simdWidth: Number(env.simd_size),
    registers: env.grf_count === undefined ? null : Number(env.grf_count),
    spillBytes: env.spill_size === undefined ? spillSpace : Number(env.spill_size),
    scratchBytes: bytesOf(scratch),
    localBytes: Number(env.slm_size ?? 0),
  };
}

function kernelIn(file: Buffer, kernel: string, log: string): KernelBinary {
  const sections = readSections(file);
  // Every value stays text, since a kernel may be called `null` or `true`.
  const info = parse(sections.get('.ze_info')?.toString() ?? '', { schema: 'failsafe' }) as { kernels?: KernelInfo[] };
  const described = info?.kernels?.find(({ name }) => name === kernel);
  const code = sections.get(`.text.${kernel}`);
  if (!described || !code) throw new Error(`it has no kernel ${kernel}`);
  return { facts: factsOf(described, log), code, lines: readLineTable(sections) };
}

export function readZebin(file: Buffer, kernel: string, log: string): KernelBinary {
  try {
    return kernelIn(file, kernel, log);
  } catch (error) {
    throw new ZescopeError('environment', `ocloc’s output cannot be read: ${messageOf(error)}.`);
  }
}
