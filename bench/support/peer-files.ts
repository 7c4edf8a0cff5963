// Files of any size as other tools write them, each with what a reader must find in it.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { writeText } from '../../server/recordings/formats/export/text-writer.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { noiseAt } from './noisy-rows.ts';

const CALLS_PER_LAUNCH = 4;
const METRICS = 60;

export interface PeerFormat {
  /** Writes about that many bytes, and gives the file's total. */
  write: (file: string, bytes: number) => number;
  /** The least that a reader can do, and what it adds to the total for a line. */
  plainReader: string;
  totalOfLine: (line: string) => number;
  totalIn: (summary: Summary) => number;
}

export async function sumOverLines(file: string, valueOf: (line: string) => number): Promise<number> {
  let total = 0;
  for await (const line of createInterface(createReadStream(file))) total += valueOf(line);
  return total;
}

/** As unitrace writes one: a few host calls, a launch and its flow event. */
function launchEvents(launch: number): string {
  const at = (offsetUs: number): string => (1.78e15 + launch * 25 + offsetUs).toFixed(6);
  const device = '"tid": 4265177599, "pid": 4265177599';
  const kernel = `bench::Functor<float, ${launch % 200}>[SIMD32 {160; 1; 1} {256; 1; 1}]`;
  const hostCall = (call: number): string =>
    `{"ph": "X", "tid": 7, "pid": 7, "name": "zeKernelSetArgumentValue", "cat": "cpu_op", "ts": ${at(call)}, "dur": 0.116000, "id": 0}`;
  return [
    ...Array.from({ length: CALLS_PER_LAUNCH }, (_, call) => hostCall(call)),
    `{"ph": "X", ${device}, "name": "${kernel}", "cat": "gpu_op", "ts": ${at(5)}, "dur": 16.250000, "args": {"id": "${launch}"}}`,
    `{"ph": "t", ${device}, "name": "dep", "cat": "Flow_H2D_${launch}", "ts": ${at(5)}, "id": ${launch}}`,
  ].join(',\n');
}

/** Gives how many pieces it took to reach `bytes`. */
function writePieces(file: string, bytes: number, head: string, piece: (at: number) => string, tail = ''): number {
  let pieces = 0;
  writeText(file, (write) => {
    write(head);
    for (let written = 0; written < bytes; pieces++) {
      const text = piece(pieces);
      write(text);
      written += text.length;
    }
    write(tail);
  });
  return pieces;
}

/** Its total is its number of launches. */
const chromeTrace: PeerFormat = {
  write(file, bytes) {
    const head =
      '{ "traceEvents":[\n{"ph": "M", "name": "process_name", "pid": 4265177599, "args": {"name": "DEVICE"}}';
    return writePieces(file, bytes, head, (launch) => `,\n${launchEvents(launch)}`, '\n]\n}\n');
  },
  plainReader: 'JSON.parse of each line',
  totalOfLine: (line) =>
    Number(line.startsWith('{"ph"') && (JSON.parse(line.replace(/,$/, '')) as { cat?: string }).cat === 'gpu_op'),
  totalIn: ({ kernels }) => sumOf(kernels, ({ calls }) => calls),
};

/** Its total is the sum of all its metrics. */
const unitraceSamples: PeerFormat = {
  write(file, bytes) {
    const names = Array.from({ length: METRICS }, (_, at) => `COUNT_${at}[events]`);
    const head = `=== Device #0 Metrics ===\n\nKernel, GlobalInstanceId, GpuTime[ns], QueryBeginTime[ns], ${names.join(', ')}\n`;
    let total = 0;
    writePieces(file, bytes, head, (row) => {
      const values = names.map((_, column) => noiseAt(row, column));
      total += sumOf(values, Number);
      return `"gemm[SIMD32 {160; 1; 1}]", ${row >> 6}, 50000, ${(row + 1) * 50_000}, ${values.join(', ')}\n`;
    });
    return total;
  },
  plainReader: 'split and Number on each line',
  totalOfLine: (line) => (line.startsWith('"') ? sumOf(line.split(',').slice(4), Number) : 0),
  totalIn: ({ series }) => sumOf(series, ({ name, aggregate }) => (name.startsWith('COUNT') ? Number(aggregate) : 0)),
};

export const peerFormats = { 'Chrome trace': chromeTrace, 'unitrace CSV': unitraceSamples };
