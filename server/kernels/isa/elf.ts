const ELF64_LITTLE_ENDIAN = Buffer.from('\x7fELF\x02\x01', 'latin1');
/** Of a symbol, and of a relocation too. */
const ENTRY_BYTES = 24;

export type Sections = Map<string, Buffer>;

export function textAt(bytes: Buffer, start: number): string {
  return bytes.toString('utf8', start, bytes.indexOf(0, start));
}

/** The contents of each section of a 64-bit ELF file, by name. */
export function readSections(file: Buffer): Sections {
  if (!file.subarray(0, ELF64_LITTLE_ENDIAN.length).equals(ELF64_LITTLE_ENDIAN)) {
    throw new Error('it is not a 64-bit ELF file');
  }
  const table = Number(file.readBigUInt64LE(0x28));
  const [entryBytes, count, namesIndex] = [0x3a, 0x3c, 0x3e].map((at) => file.readUInt16LE(at));
  if (table + count * entryBytes > file.length) throw new Error('it is cut short');
  const sections = Array.from({ length: count }, (_, index) => {
    const entry = table + index * entryBytes;
    const [start, size] = [0x18, 0x20].map((at) => Number(file.readBigUInt64LE(entry + at)));
    return { nameAt: file.readUInt32LE(entry), bytes: file.subarray(start, start + size) };
  });
  return new Map(sections.map(({ nameAt, bytes }) => [textAt(sections[namesIndex].bytes, nameAt), bytes]));
}

function entriesOf(table: Buffer = Buffer.of()): Buffer[] {
  return Array.from({ length: Math.floor(table.length / ENTRY_BYTES) }, (_, at) => table.subarray(at * ENTRY_BYTES));
}

export function readSymbols(sections: Sections): { name: string; value: number; size: number }[] {
  const names = sections.get('.strtab') ?? Buffer.of();
  return entriesOf(sections.get('.symtab')).map((entry) => ({
    name: textAt(names, entry.readUInt32LE(0)),
    value: entry.readUInt32LE(8),
    size: entry.readUInt32LE(16),
  }));
}

/** A debug section with its references to other sections filled in. A file that is not linked leaves them 0. */
export function relocated(sections: Sections, name: string): Buffer {
  const bytes = Buffer.from(sections.get(name) ?? []);
  const symbols = readSymbols(sections);
  for (const entry of entriesOf(sections.get(`.rela${name}`))) {
    const value = symbols[entry.readUInt32LE(12)].value + entry.readInt32LE(16);
    bytes.writeUInt32LE(value >>> 0, entry.readUInt32LE(0));
  }
  return bytes;
}

/** The contents of each note of a section, by its type. */
export function readNotes(section: Buffer = Buffer.of()): Map<number, Buffer> {
  const notes = new Map<number, Buffer>();
  const padded = (size: number): number => Math.ceil(size / 4) * 4;
  for (let at = 0; at + 12 <= section.length;) {
    const [nameBytes, bytes, type] = [0, 4, 8].map((field) => section.readUInt32LE(at + field));
    const start = at + 12 + padded(nameBytes);
    notes.set(type, section.subarray(start, start + bytes));
    at = start + padded(bytes);
  }
  return notes;
}
