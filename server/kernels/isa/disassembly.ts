import path from 'node:path';
import type { Instruction } from '../../../shared/kernels/isa/listing.ts';
import { classify } from './classify.ts';
import type { LineRow } from './line-table.ts';

/** After a kernel's end, newer compilers also put its hash, as moves of constants to no register. */
const PADDING = /^(illegal\b|nop\b|\(W\) mov \(\d+\|M0\) null<1>:ud 0x)/;
const BYTES = { whole: 16, compacted: 8 };

function locationOf(row: LineRow | undefined, mainFile?: string): Pick<Instruction, 'line' | 'header'> {
  if (!row?.line) return { line: null };
  // The compiler may have put its working folder before a name.
  const isMain = mainFile && `/${row.file}`.endsWith(`/${path.normalize(mainFile).replace(/^(\.\.\/)+/, '')}`);
  return isMain ? { line: row.line } : { line: null, header: `${path.basename(row.file)}:${row.line}` };
}

/** Joins assembly to a line table. ocloc prints no offsets, so they are added up from the instructions' sizes. */
export function readDisassembly(
  output: string,
  rows: LineRow[],
  mainFile?: string,
): { instructions: Instruction[]; labels: Map<string, number> } {
  const instructions: Instruction[] = [];
  const labels = new Map<string, number>();
  let label: string | undefined;
  let [row, offset] = [-1, 0];
  for (const printed of output.split('\n')) {
    const text = printed.trim().replace(/\s+/g, ' ');
    const named = /^(\w+):$/.exec(text);
    if (named) labels.set((label = named[1]), instructions.length);
    if (named || !text || text.startsWith('//')) continue;
    while (rows[row + 1]?.offset <= offset) row++;
    instructions.push({ offset, label, text, ...locationOf(rows[row], mainFile), ...classify(text), liveRegisters: 0 });
    label = undefined;
    offset += /\{[^}]*\bCompacted\b/.test(text) ? BYTES.compacted : BYTES.whole;
  }
  instructions.length = instructions.findLastIndex(({ text }) => !PADDING.test(text)) + 1;
  return { instructions, labels };
}
