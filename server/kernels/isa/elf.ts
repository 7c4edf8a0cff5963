const ELF64_LITTLE_ENDIAN = Buffer.from('\x7fELF\x02\x01', 'latin1');

export function textAt(bytes: Buffer, start: number): string {
  return bytes.toString('utf8', start, bytes.indexOf(0, start));
}

/** The contents of each section of a 64-bit ELF file, by name. */
export function readSections(file: Buffer): Map<string, Buffer> {
  if (!file.subarray(0, ELF64_LITTLE_ENDIAN.length).equals(ELF64_LITTLE_ENDIAN)) {
    throw new Error('it is not a 64-bit ELF file');
  }
  const table = Number(file.readBigUInt64LE(0x28));
  const [entryBytes, count, namesIndex] = [0x3a, 0x3c, 0x3e].map((at) => file.readUInt16LE(at));
  const sections = Array.from({ length: count }, (_, index) => {
    const entry = table + index * entryBytes;
    const [start, size] = [0x18, 0x20].map((at) => Number(file.readBigUInt64LE(entry + at)));
    return { nameAt: file.readUInt32LE(entry), bytes: file.subarray(start, start + size) };
  });
  return new Map(sections.map(({ nameAt, bytes }) => [textAt(sections[namesIndex].bytes, nameAt), bytes]));
}
