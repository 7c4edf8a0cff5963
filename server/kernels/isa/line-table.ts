// DWARF's .debug_line, versions 2 to 5.
import path from 'node:path';
import { relocated, textAt, type Sections } from './elf.ts';

/** The location of the code from this offset up to the next row's. Line 0 is no location. */
export interface LineRow {
  offset: number;
  file: string;
  line: number;
}

const standard = { extended: 0, copy: 1, advancePc: 2, advanceLine: 3, setFile: 4, constAddPc: 8, fixedAdvancePc: 9 };
const extended = { endSequence: 1, setAddress: 2 };

const content = { path: 1, folder: 2 };
const form = { string: 0x08, strp: 0x0e, udata: 0x0f, lineStrp: 0x1f };
/** The forms data2, data4, data8, data1 and data16. */
const FORM_BYTES: Record<number, number | undefined> = { 0x05: 2, 0x06: 4, 0x07: 8, 0x0b: 1, 0x1e: 16 };

class Cursor {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  unsigned(size: number): number {
    return this.bytes.readUIntLE((this.at += size) - size, size);
  }

  leb128(signed = false): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.unsigned(1);
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return signed && byte & 0x40 ? value - 128 * scale : value;
    }
  }

  text(): string {
    const text = textAt(this.bytes, this.at);
    this.at += Buffer.byteLength(text) + 1;
    return text;
  }
}

interface Header {
  step: number;
  lineBase: number;
  lineRange: number;
  /** How many operands each standard opcode takes, from opcode 1. */
  operandCounts: number[];
  files: string[];
}

function readOldNames(cursor: Cursor): string[] {
  const folders = [''];
  for (let folder = cursor.text(); folder; folder = cursor.text()) folders.push(folder);
  const files = [''];
  for (let file = cursor.text(); file; file = cursor.text()) {
    const [folder] = [cursor.leb128(), cursor.leb128(), cursor.leb128()];
    files.push(path.join(folders[folder] ?? '', file));
  }
  return files;
}

function readValue(cursor: Cursor, given: number, sections: Sections): string | number {
  if (given === form.string) return cursor.text();
  if (given === form.udata) return cursor.leb128();
  if (given === form.strp || given === form.lineStrp) {
    const strings = sections.get(given === form.strp ? '.debug_str' : '.debug_line_str');
    return textAt(strings ?? Buffer.of(), cursor.unsigned(4));
  }
  const bytes = FORM_BYTES[given];
  if (!bytes) throw new Error(`its line table has the form ${given}`);
  // The wider ones are sizes, times and checksums.
  return bytes <= 4 ? cursor.unsigned(bytes) : ((cursor.at += bytes), 0);
}

/** From version 5, each of the two lists first describes its own entries. */
function readDescribedNames(cursor: Cursor, sections: Sections): string[] {
  const [folders, files] = [0, 1].map(() => {
    const fields = Array.from({ length: cursor.unsigned(1) }, () => [cursor.leb128(), cursor.leb128()]);
    const readEntry = (): Map<number, string | number> =>
      new Map(fields.map(([kind, given]) => [kind, readValue(cursor, given, sections)]));
    return Array.from({ length: cursor.leb128() }, readEntry);
  });
  return files.map((file) => {
    const folder = folders.at(Number(file.get(content.folder) ?? 0));
    return path.join(String(folder?.get(content.path) ?? ''), String(file.get(content.path)));
  });
}

function readHeader(cursor: Cursor, version: number, sections: Sections): Header {
  if (version >= 5) cursor.at += 2;
  const end = cursor.unsigned(4) + cursor.at;
  const step = cursor.unsigned(1);
  cursor.at += version >= 4 ? 2 : 1;
  const lineBase = cursor.bytes.readInt8(cursor.at++);
  const lineRange = cursor.unsigned(1);
  const operandCounts = Array.from({ length: cursor.unsigned(1) - 1 }, () => cursor.unsigned(1));
  const files = version >= 5 ? readDescribedNames(cursor, sections) : readOldNames(cursor);
  cursor.at = end;
  return { step, lineBase, lineRange, operandCounts, files };
}

function runProgram(cursor: Cursor, { step, lineBase, lineRange, operandCounts, files }: Header): LineRow[] {
  const rows: LineRow[] = [];
  const firstSpecial = operandCounts.length + 1;
  const advanceOf = (opcode: number): number => step * Math.floor((opcode - firstSpecial) / lineRange);
  let row = { offset: 0, file: files[1] ?? files[0], line: 1 };
  const initial = { ...row };
  while (cursor.at < cursor.bytes.length) {
    const opcode = cursor.unsigned(1);
    if (opcode >= firstSpecial) {
      row.offset += advanceOf(opcode);
      row.line += lineBase + ((opcode - firstSpecial) % lineRange);
      rows.push({ ...row });
    } else if (opcode === standard.extended) {
      const end = cursor.leb128() + cursor.at;
      const operation = cursor.unsigned(1);
      if (operation === extended.setAddress) row.offset = cursor.unsigned(4);
      if (operation === extended.endSequence) {
        rows.push({ ...row, line: 0 });
        row = { ...initial };
      }
      cursor.at = end;
    } else if (opcode === standard.copy) rows.push({ ...row });
    else if (opcode === standard.advancePc) row.offset += step * cursor.leb128();
    else if (opcode === standard.advanceLine) row.line += cursor.leb128(true);
    else if (opcode === standard.setFile) row.file = files[cursor.leb128()] ?? '';
    else if (opcode === standard.constAddPc) row.offset += advanceOf(255);
    else if (opcode === standard.fixedAdvancePc) row.offset += cursor.unsigned(2);
    else for (let operand = 0; operand < operandCounts[opcode - 1]; operand++) cursor.leb128();
  }
  return rows;
}

/** The rows of each of the section's units, by offset. A unit of another version has none. */
export function readLineTables(sections: Sections): LineRow[][] {
  const tables: LineRow[][] = [];
  for (let rest = relocated(sections, '.debug_line'); rest.length > 6; rest = rest.subarray(4 + rest.readUInt32LE(0))) {
    const cursor = new Cursor(rest.subarray(4, 4 + rest.readUInt32LE(0)));
    const version = cursor.bytes.length < 2 ? 0 : cursor.unsigned(2);
    const rows = version < 2 || version > 5 ? [] : runProgram(cursor, readHeader(cursor, version, sections));
    tables.push(rows.sort((a, b) => a.offset - b.offset));
  }
  return tables;
}
