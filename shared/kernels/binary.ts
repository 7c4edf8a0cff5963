// Programs that are not OpenCL C.

export type BinaryFormat = 'spirv' | 'zebin' | 'archive';

export const BINARY_HEAD_BYTES = 8;
const SIGNATURES: [BinaryFormat, string][] = [
  ['spirv', '\x03\x02\x23\x07'],
  ['zebin', '\x7fELF'],
  ['archive', '!<arch>\n'],
];

/** By a file's first bytes, whatever its name. An archive is what ocloc writes for several GPUs at once. */
export function binaryFormat(bytes: Uint8Array): BinaryFormat | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, BINARY_HEAD_BYTES));
  return SIGNATURES.find(([, signature]) => head.startsWith(signature))?.[0];
}
