import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { Definitions } from './definitions.ts';
import { LogFile } from './log-file.ts';
import { MemoryLevels } from './memory-levels.ts';
import { Pauses } from './pauses.ts';
import { rankIn } from './rank.ts';

const RING_BYTES = 200;

const record = (...words: number[]) => Buffer.from(Uint32Array.of(4 * (words.length + 1), ...words).buffer);

/** A log as a process would write it, with a ring so small that it soon wraps. */
function smallLog() {
  const file = path.join(temporaryFolder(), 'a.log');
  const bytes = Buffer.alloc(4096 + RING_BYTES);
  [3, 77, RING_BYTES].forEach((word, at) => bytes.writeUInt32LE(word, at * 4));
  let written = 0;
  function write(records: Buffer[], counts = { submitted: 0, dropped: 0 }) {
    for (const byte of Buffer.concat(records)) bytes[4096 + (written++ % RING_BYTES)] = byte;
    bytes.writeUInt32LE(written, 16);
    bytes.writeUInt32LE(counts.submitted, 32);
    bytes.writeUInt32LE(counts.dropped, 40);
    writeFileSync(file, bytes);
  }
  return { write, log: new LogFile(file), unread: () => written - readFileSync(file).readUInt32LE(24) };
}

test('records are whole across the end of the ring, and their room is given back', () => {
  const { write, log, unread } = smallLog();
  for (let n = 1; n < 20; n++) {
    write([record(n, 2, 3, 4, 5), record(6, 7, 8, 9, n)]);
    expect([[...log.read()], unread()]).toEqual([[24, n, 2, 3, 4, 5, 24, 6, 7, 8, 9, n], 0]);
  }
  write([], { submitted: 25, dropped: 3 });
  expect([log.read(), log.pid, log.counts]).toEqual([undefined, 77, { submitted: 25, dropped: 3, droppedCalls: 0 }]);
});

test('a log that the program has written over is refused', () => {
  const { write, log } = smallLog();
  write([Buffer.alloc(64)]);
  expect(() => log.read()).toThrow('damaged');
});

test('of several ranks, the first to resume and the last to pause decide', () => {
  const folder = temporaryFolder();
  const pauses = new Pauses(folder, 1000n);
  const lines = ['1010 1 pause', '1020 1 resume', '1025 2 pause', '1030 2 resume', '1040 1 pause', '1050 2 pause'];
  appendFileSync(path.join(folder, 'pauses'), `${lines.join('\n')}\n1060 1 res`);
  pauses.readProgramsRequests();
  expect(pauses.takeEnded()).toEqual([{ startNs: 10, endNs: 20, message: 'The program paused the trace' }]);
  expect([pauses.cover(12, 18), pauses.cover(12, 22), pauses.cover(45, 55), pauses.cover(55, 900)]).toEqual([
    true,
    false,
    false,
    true,
  ]);
  appendFileSync(path.join(folder, 'pauses'), 'ume\n');
  pauses.readProgramsRequests();
  expect(pauses.takeEnded(100)).toEqual([{ startNs: 50, endNs: 60, message: 'The program paused the trace' }]);
});

test('a process that has exited no longer keeps the next from pausing', () => {
  const folder = temporaryFolder();
  const pauses = new Pauses(folder, 0n);
  appendFileSync(path.join(folder, 'pauses'), '10 1 resume\n20 1 exit\n30 2 pause\n40 2 resume\n');
  pauses.readProgramsRequests();
  expect(pauses.takeEnded()).toMatchObject([{ startNs: 30, endNs: 40 }]);
});

test('the memory of two OpenCL devices that are one CPU adds up, and goes with the process', () => {
  const [log, memory] = [new Definitions(7), new MemoryLevels()];
  for (const id of [1, 2]) {
    log.add('device', id, ['cpu', '-1', `Device ${id}`]);
    memory.set(log, log.devices.get(id), 10 * id, 100 * id);
  }
  memory.end(log, 50);
  const [{ edgesNs, bytes }] = memory.take(90);
  expect([[...edgesNs], [...bytes]]).toEqual([
    [10, 20, 50, 51],
    [100, 300, 200],
  ]);
});

test.each([
  [{ PMI_RANK: '3', SLURM_PROCID: '0' }, 3],
  [{ RANK: '5', WORLD_SIZE: '8', OMPI_COMM_WORLD_RANK: '0' }, 5],
  [{ SLURM_PROCID: '2', SLURM_STEP_NUM_TASKS: '4' }, 2],
  [{ SLURM_PROCID: '0', SLURM_NTASKS: '4' }, undefined],
  [{ RANK: '1', PMI_RANK: '../x' }, undefined],
])('the rank in %j is %s', (env, rank) => expect(rankIn(env)).toBe(rank));
