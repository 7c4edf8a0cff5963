// Compresses and writes one live recording, away from the thread that serves viewers.
import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { messageOf } from '../../shared/base/errors.ts';
import { deliver, type SinkMessage } from '../../shared/model/sink.ts';
import { decodeFrame } from '../../shared/protocol/frame.ts';
import { keepSealed } from './checksums.ts';
import { batchesIn, type Parcel } from './parcels.ts';
import { SEALED_TIMELINE_TABLES } from './schema.ts';
import type { WorkerSetup } from './worker-sink.ts';
import { TimelineWriter } from './writer.ts';

const COMMIT_INTERVAL_MS = 500;
/** SQLite holds a transaction's pages in memory, so this many bytes are committed sooner. */
const COMMIT_BYTES = 24 * 2 ** 20;

const { file, live, backlog } = workerData as WorkerSetup;
const port = parentPort!;
let db: Database.Database | undefined;
let writer: TimelineWriter;
let committedMs = performance.now();
let uncommittedBytes = 0;
const timer = setInterval(() => attempt(commitIfDue), COMMIT_INTERVAL_MS / 4);

function commitIfDue(): void {
  if (performance.now() - committedMs < COMMIT_INTERVAL_MS && uncommittedBytes < COMMIT_BYTES) return;
  writer.commit();
  uncommittedBytes = 0;
  committedMs = performance.now();
}

function stop(): void {
  clearInterval(timer);
  db?.close();
  port.close();
}

/** A failure ends the recording. Closing rolls back only what came after the last commit. */
function attempt(step: () => void): void {
  if (db && !db.open) return;
  try {
    step();
  } catch (error) {
    port.postMessage({ code: (error as { code?: string }).code, message: messageOf(error) });
    stop();
  }
}

function writeParcel(parcel: Parcel): void {
  for (const batch of batchesIn(parcel)) writer.append(batch);
  if (!parcel.isCopy) port.postMessage(parcel.buffer, [parcel.buffer]);
  Atomics.sub(backlog, 0, parcel.bytes);
  uncommittedBytes += parcel.bytes;
}

function writeFrame(frame: Uint8Array): void {
  deliver(writer, decodeFrame(frame) as SinkMessage);
  Atomics.sub(backlog, 0, frame.length);
  uncommittedBytes += frame.length;
}

port.on('message', (sent: Parcel | Uint8Array | bigint | null) =>
  attempt(() => {
    if (sent === null) {
      writer.finish();
      return stop();
    }
    // The first time that is placed on the axis is its zero.
    if (typeof sent === 'bigint') writer.place(sent);
    else if (sent instanceof Uint8Array) writeFrame(sent);
    else writeParcel(sent);
    // A flood of messages would starve the timer.
    commitIfDue();
  }),
);

attempt(() => {
  db = new Database(file, { fileMustExist: true, timeout: 30_000 });
  db.pragma('synchronous = NORMAL');
  // Spilling would lock readers out from mid-transaction until the commit.
  db.pragma('cache_spill = OFF');
  // It reads back little of what it writes.
  db.pragma('cache_size = -2048');
  writer = new TimelineWriter(db, { live });
  // A recording that is killed never finishes, and must have checksums all the same.
  keepSealed(db, SEALED_TIMELINE_TABLES);
  port.postMessage('started');
});
