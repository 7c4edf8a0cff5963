import path from 'node:path';
import type { Instruction } from '../../shared/isa/listing.ts';
import { classify } from './classify.ts';
import type { LineRow } from './line-table.ts';

const PADDING = /^(illegal|nop)\b/;

function placeOf(row: LineRow | undefined, mainFile: string): Pick<Instruction, 'line' | 'header'> {
  if (!row?.line) return { line: null };
  // The compiler may have put its working folder before a name.
  const isMain = `/${row.file}`.endsWith(`/${path.normalize(mainFile).replace(/^(\.\.\/)+/, '')}`);
  return isMain ? { line: row.line } : { line: null, header: `${path.basename(row.file)}:${row.line}` };
}

/** Joins the output of `iga64 -d -Xprint-pc` to a line table. */
export function readDisassembly(output: string, rows: LineRow[], mainFile: string): Instruction[] {
  const instructions: Instruction[] = [];
  let label: string | undefined;
  let row = -1;
  for (const printed of output.split('\n')) {
    label = /^(\w+):/.exec(printed)?.[1] ?? label;
    const [, address, body] = /^\/\* \[([0-9A-F]+)\]\s*\*\/(.*)/.exec(printed) ?? [];
    if (!address) continue;
    const offset = parseInt(address, 16);
    while (rows[row + 1]?.offset <= offset) row++;
    const text = body.trim().replace(/\s+/g, ' ');
    instructions.push({ offset, label, text, ...placeOf(rows[row], mainFile), ...classify(text) });
    label = undefined;
  }
  return instructions.slice(0, instructions.findLastIndex(({ text }) => !PADDING.test(text)) + 1);
}
