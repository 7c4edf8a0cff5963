// Intel's binary for a GPU: an ELF file whose .ze_info section describes the kernels in YAML.
import { parse } from 'yaml';
import { unpackIpVersion } from '../../../shared/kernels/ip-version.ts';
import type { IsaKernel } from '../../../shared/kernels/isa/listing.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { readNotes, readSections, readSymbols, type Sections } from './elf.ts';
import { readLineTables, type LineRow } from './line-table.ts';

/** In .note.intelgt.compat. */
const NOTE = { product: 1, ipVersion: 6 };
/** Compilers of 2022 state only a product. */
const DESIGNS: Record<number, string | undefined> = {
  18: '9.0.9',
  19: '9.1.9',
  29: '12.0.0',
  1210: '12.10.0',
  1250: '12.50.4',
  1270: '12.55.8',
  1271: '12.60.7',
};
/** A stand-in for a kernel, which holds the functions that the real ones call through pointers. */
const FUNCTION_TABLE = 'Intel_Symbol_Table_Void_Program';

interface PayloadArgument {
  arg_type: string;
  offset: string;
  size: string;
}

interface KernelInfo {
  name: string;
  execution_env: { simd_size: string } & Partial<
    Record<'grf_count' | 'slm_size' | 'spill_size' | 'private_size', string>
  >;
  payload_arguments?: PayloadArgument[];
  per_thread_payload_arguments?: PayloadArgument[];
  per_thread_memory_buffers?: { type: string; usage: string; size: string; is_simt_thread?: string }[];
}

export interface KernelBinary {
  facts: Pick<IsaKernel, 'name' | 'simdWidth' | 'registers' | 'localBytes'>;
  /** Left out where an older compiler does not say. */
  stated: Pick<IsaKernel, 'scratchBytes'> & Partial<Pick<IsaKernel, 'spillBytes' | 'privateBytes'>>;
  /** Set if private memory lies in a buffer: where its address is among the arguments, and what comes before those. */
  privateBase?: { offset: number; idBytes: number };
  code: Buffer;
  lines: LineRow[];
}

export interface Zebin {
  ipVersion?: string;
  kernels: KernelBinary[];
}

function statedMemory({
  execution_env: env,
  per_thread_memory_buffers: buffers = [],
}: KernelInfo): KernelBinary['stated'] {
  const lanes = Number(env.simd_size);
  const bytesOf = (wanted: (buffer: (typeof buffers)[number]) => boolean): number =>
    sumOf(buffers.filter(wanted), ({ size, is_simt_thread }) => Number(size) * (is_simt_thread === 'true' ? lanes : 1));
  const scratchBytes = bytesOf(({ type }) => type === 'scratch');
  const inBuffer = bytesOf(({ type }) => type === 'global');
  if ((env.spill_size ?? env.private_size) !== undefined) {
    const privateBytes = (inBuffer || Number(env.private_size ?? 0)) / lanes;
    return { scratchBytes, spillBytes: Number(env.spill_size ?? 0), privateBytes };
  }
  if (buffers.some(({ usage }) => usage === 'single_space'))
    return { scratchBytes, privateBytes: inBuffer / lanes || undefined };
  const [spillBytes, ownBytes] = ['spill_fill_space', 'private_space'].map((use) =>
    bytesOf(({ usage }) => usage === use),
  );
  return { scratchBytes, spillBytes, privateBytes: ownBytes / lanes };
}

/** Linking the kernels' tables loses their names, so each is known by where it ends, and equal ones by their order. */
function linesOfEach(sections: Sections, names: string[]): LineRow[][] {
  const tables = readLineTables(sections);
  if (names.length === 1) return [tables.at(0) ?? []];
  const sizes = new Map(readSymbols(sections).map(({ name, size }) => [name, size]));
  return names.map((name) => {
    const at = tables.findIndex((rows) => rows.at(-1)?.offset === sizes.get(name));
    return at < 0 ? [] : tables.splice(at, 1)[0];
  });
}

function kernelOf(info: KernelInfo, sections: Sections, lines: LineRow[]): KernelBinary {
  const { name, execution_env: env, payload_arguments = [], per_thread_payload_arguments: ids = [] } = info;
  const code = sections.get(`.text.${name}`);
  if (!code) throw new Error(`it has no code for ${name}`);
  const base = payload_arguments.find(({ arg_type }) => arg_type === 'private_base_stateless');
  return {
    facts: {
      name,
      simdWidth: Number(env.simd_size),
      registers: env.grf_count === undefined ? null : Number(env.grf_count),
      localBytes: Number(env.slm_size ?? 0),
    },
    stated: statedMemory(info),
    privateBase: base && { offset: Number(base.offset), idBytes: sumOf(ids, ({ size }) => Number(size)) },
    code,
    lines,
  };
}

/** Throws a plain error that says what is wrong with the file. */
export function readZebin(file: Buffer): Zebin {
  const sections = readSections(file);
  const text = sections.get('.ze_info')?.toString();
  if (!text) throw new Error('it has no .ze_info section, so it is not a zebin');
  // Every value stays text, since a kernel may be called `null` or `true`.
  const { kernels: all = [] } = parse(text, { schema: 'failsafe' }) as { kernels?: KernelInfo[] };
  const kernels = all.filter(({ name }) => name !== FUNCTION_TABLE);
  const lines = linesOfEach(
    sections,
    kernels.map(({ name }) => name),
  );
  const notes = readNotes(sections.get('.note.intelgt.compat'));
  const [ipVersion, product] = [NOTE.ipVersion, NOTE.product].map((type) => notes.get(type)?.readUInt32LE());
  return {
    ipVersion: unpackIpVersion(ipVersion) ?? DESIGNS[product ?? 0],
    kernels: kernels.map((info, at) => kernelOf(info, sections, lines[at])),
  };
}
