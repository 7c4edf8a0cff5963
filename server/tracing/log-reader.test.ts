import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { LogReader } from './log-reader.ts';

const RING_BYTES = 200;

function text(type: number, id: number, words: string) {
  const record = Buffer.concat([Buffer.alloc(12), Buffer.from(words)]);
  record.writeUInt32LE(record.length);
  record[4] = type;
  record.writeUInt32LE(id, 8);
  return record;
}

function launch(startNs: number) {
  const record = Buffer.alloc(64);
  [64, 0, 1, 2, startNs, 0, 500].forEach((word, at) => record.writeUInt32LE(word, at * 4));
  return record;
}

/** A log as a process would write it, with a ring so small that it soon wraps. */
function smallLog() {
  const file = path.join(temporaryFolder(), 'a.log');
  const bytes = Buffer.alloc(4096 + RING_BYTES);
  [2, 77, RING_BYTES].forEach((word, at) => bytes.writeUInt32LE(word, at * 4));
  let written = 0;
  function write(records: Buffer[], counts = { submitted: 0, dropped: 0 }) {
    for (const byte of Buffer.concat(records)) bytes[4096 + (written++ % RING_BYTES)] = byte;
    bytes.writeUInt32LE(written, 16);
    bytes.writeUInt32LE(counts.submitted, 32);
    bytes.writeUInt32LE(counts.dropped, 40);
    writeFileSync(file, bytes);
  }
  return { write, reader: new LogReader(file), unread: () => written - readFileSync(file).readUInt32LE(24) };
}

test('records are whole across the end of the ring, and their room is given back', () => {
  const { write, reader, unread } = smallLog();
  write([text(2, 1, 'größe'), text(3, 2, 'card\n1\nGPU\ncompute 0.0\nsolver')]);
  expect(reader.read()).toEqual([]);
  for (let startNs = 1; startNs < 20; startNs += 2) {
    write([launch(startNs), launch(startNs + 1)]);
    const expected = { name: 'größe', durationNs: 500, queue: { device: 'card', tile: 1, pid: 77 } };
    expect(reader.read()).toMatchObject([0, 1].map((later) => ({ ...expected, startNs: BigInt(startNs + later) })));
    expect(unread()).toBe(0);
  }
  write([], { submitted: 25, dropped: 3 });
  expect([reader.read(), reader.dropped, reader.unfinished]).toEqual([undefined, 3, 2]);
});

test('a log that the program has written over is refused', () => {
  const { write, reader } = smallLog();
  write([Buffer.alloc(64)]);
  expect(() => reader.read()).toThrow('damaged');
});
