import { binaryFormat } from '../../shared/kernels/binary.ts';
import { badInput } from './problem.ts';

export interface ProgramBinary {
  format: 'spirv' | 'zebin';
  bytes: Buffer;
}

/** Undefined for OpenCL C. */
export function binaryOf({
  source,
  binary,
}: {
  source: string;
  binary?: string | Uint8Array;
}): ProgramBinary | undefined {
  if (binary === undefined) return undefined;
  const bytes =
    typeof binary === 'string'
      ? Buffer.from(binary, 'base64')
      : Buffer.from(binary.buffer, binary.byteOffset, binary.length);
  const format = binaryFormat(bytes);
  if (format === 'archive') {
    throw badInput(
      `${source} is an archive of binaries for several GPUs.`,
      'Unpack it with `ar x`, and name one of them.',
    );
  }
  if (!format) throw badInput(`${source} is neither SPIR-V nor a zebin.`);
  return { format, bytes };
}
