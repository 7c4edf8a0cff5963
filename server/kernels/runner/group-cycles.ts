import { piecesOf, type Contents } from '../arguments/contents.ts';
import { HEADER_WORDS, RECORD, recordWords } from './record-layout.ts';

/** By id, how long each work-group's slowest record lasted, in what the probes wrote. 0 for one with no valid record. */
export function groupCycles(written: Contents, regions: number, groups: number): Float64Array {
  const [cycles, stride] = [new Float64Array(groups), recordWords(regions)];
  for (const [offset, length] of piecesOf(written.size - 4 * HEADER_WORDS, 4 * stride)) {
    const { buffer, byteOffset } = written.piece(4 * HEADER_WORDS + offset, length);
    const words = new Uint32Array(buffer, byteOffset, length / 4);
    for (let at = 0; at < words.length; at += stride) {
      const [start, end, group] = [at + RECORD.start, at + RECORD.end, words[at + RECORD.group]];
      const lasted = (words[end + 1] - words[start + 1]) * 2 ** 32 + (words[end] - words[start]);
      if (lasted > cycles[group]) cycles[group] = lasted;
    }
  }
  return cycles;
}

/** Lowers the times of earlier launches to those of one more. */
export function keepQuickest(cycles: Float64Array, launch: Float64Array): void {
  for (let id = 0; id < cycles.length; id++) if (launch[id] > 0 && launch[id] < cycles[id]) cycles[id] = launch[id];
}
